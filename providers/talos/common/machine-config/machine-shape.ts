import { networkShape } from "./network-shape.js";
import { argument, diskSize, duration } from "./scalar-shapes.js";
import {
  always,
  flag,
  free,
  integer,
  keptInteger,
  keptText,
  keptTexts,
  keyPair,
  list,
  map,
  section,
  text,
  textMap,
  texts,
} from "./shape.js";

const idMappings = list(section({ containerID: keptInteger, hostID: keptInteger, size: keptInteger }));
const switchedOff = section({ disabled: flag });

const kubelet = section({
  image: text,
  clusterDNS: texts,
  extraArgs: map(argument),
  extraMounts: list(
    section({
      destination: keptText,
      type: text,
      source: text,
      options: texts,
      uidMappings: idMappings,
      gidMappings: idMappings,
    }),
  ),
  extraConfig: free,
  credentialProviderConfig: free,
  defaultRuntimeSeccompProfileEnabled: flag,
  registerWithFQDN: flag,
  nodeIP: section({ validSubnets: texts }),
  skipNodeRegistration: flag,
  disableManifestsDirectory: flag,
});

const install = section({
  disk: text,
  diskSelector: section({
    size: text,
    name: text,
    model: text,
    serial: text,
    modalias: text,
    uuid: text,
    wwid: text,
    type: text,
    busPath: text,
  }),
  extraKernelArgs: texts,
  image: text,
  extensions: list(section({ image: keptText })),
  bootloader: flag,
  wipe: always(flag, null),
  legacyBIOSSupport: flag,
  grubUseUKICmdline: flag,
});

const registries = section({
  mirrors: map(section({ endpoints: keptTexts, overridePath: flag, skipFallback: flag })),
  config: map(
    section({
      tls: section({ clientIdentity: keyPair, ca: text, insecureSkipVerify: flag }),
      auth: section({ username: text, password: text, auth: text, identityToken: text }),
    }),
  ),
});

const encryptionKey = section({
  static: section({ passphrase: text }),
  nodeID: section({}),
  kms: section({ endpoint: keptText }),
  slot: keptInteger,
  tpm: section({ checkSecurebootStatusOnEnroll: flag }),
});

const encryption = section({
  provider: keptText,
  keys: always(list(encryptionKey), []),
  cipher: text,
  keySize: integer,
  blockSize: integer,
  options: texts,
});

const features = section({
  rbac: flag,
  stableHostname: flag,
  kubernetesTalosAPIAccess: section({
    enabled: flag,
    allowedRoles: texts,
    allowedKubernetesNamespaces: texts,
  }),
  apidCheckExtKeyUsage: flag,
  diskQuotaSupport: flag,
  kubePrism: section({ enabled: flag, port: integer }),
  hostDNS: section({ enabled: flag, forwardKubeDNSToHost: flag, resolveMemberNames: flag }),
  imageCache: section({ localEnabled: flag }),
  nodeAddressSortAlgorithm: text,
});

const logDestination = section({ endpoint: always(text, null), format: keptText, extraTags: textMap });

/** `machine` */
export const machineShape = section({
  type: keptText,
  token: keptText,
  ca: keyPair,
  acceptedCAs: list(section({ crt: keptText })),
  certSANs: keptTexts,
  controlPlane: section({ controllerManager: switchedOff, scheduler: switchedOff }),
  kubelet,
  pods: list(free),
  network: networkShape,
  disks: list(section({ device: text, partitions: list(section({ size: diskSize, mountpoint: text })) })),
  install,
  files: list(section({ content: keptText, permissions: keptInteger, path: keptText, op: keptText })),
  env: textMap,
  time: section({ disabled: flag, servers: texts, bootTimeout: duration }),
  sysctls: textMap,
  sysfs: textMap,
  registries: { ...registries, droppedWhenEmpty: true },
  systemDiskEncryption: section({ state: encryption, ephemeral: encryption }),
  features,
  udev: section({ rules: texts }),
  logging: section({ destinations: always(list(logDestination), []) }),
  kernel: section({ modules: list(section({ name: keptText, parameters: texts })) }),
  seccompProfiles: list(section({ name: keptText, value: always(free, {}) })),
  baseRuntimeSpecOverrides: free,
  nodeLabels: textMap,
  nodeAnnotations: textMap,
  nodeTaints: textMap,
});
