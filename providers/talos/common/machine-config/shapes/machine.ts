import { url } from "./addresses.js";
import { networkShape } from "./machine-network.js";
import { duration, partitionSize, sizeCondition } from "./quantities.js";
import {
  acceptedCAs,
  base64,
  extraArgs,
  fileMode,
  flag,
  integer,
  keptText,
  keptTexts,
  keyPair,
  text,
  textMap,
  texts,
  uint32,
  uint64,
} from "./scalars.js";
import { always, each, free, group, list, map, optional, type Shape, section } from "./shape.js";

const idMappings = list(section(each(always(uint32), "containerID hostID size")));
const switchedOff = section({ disabled: flag });

const kubelet = section({
  image: text,
  clusterDNS: texts,
  extraArgs,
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
    size: sizeCondition,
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
  wipe: always(flag),
  legacyBIOSSupport: flag,
  grubUseUKICmdline: flag,
});

const registries = group({
  mirrors: map(section({ endpoints: keptTexts, overridePath: flag, skipFallback: flag })),
  config: map(
    section({
      tls: section({ clientIdentity: keyPair, ca: base64, insecureSkipVerify: flag }),
      auth: section({ username: text, password: text, auth: text, identityToken: text }),
    }),
  ),
});

const encryptionKey = section({
  static: section({ passphrase: text }),
  nodeID: section({}),
  kms: section({ endpoint: keptText }),
  slot: always(integer),
  tpm: section({ checkSecurebootStatusOnEnroll: flag }),
});

const encryption = section({
  provider: keptText,
  keys: always(list(encryptionKey)),
  cipher: text,
  keySize: uint64,
  blockSize: uint64,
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

const logDestination = section({ endpoint: always(optional(url)), format: keptText, extraTags: textMap });

/** `machine` */
export const machineShape: Shape = section({
  type: keptText,
  token: keptText,
  ca: keyPair,
  acceptedCAs,
  certSANs: keptTexts,
  controlPlane: section({ controllerManager: switchedOff, scheduler: switchedOff }),
  kubelet,
  pods: list(free),
  network: networkShape,
  disks: list(
    section({ device: text, partitions: list(section({ size: partitionSize, mountpoint: text })) }),
  ),
  install,
  files: list(section({ content: keptText, permissions: fileMode, path: keptText, op: keptText })),
  env: textMap,
  time: section({ disabled: flag, servers: texts, bootTimeout: duration }),
  sysctls: textMap,
  sysfs: textMap,
  registries,
  systemDiskEncryption: section({ state: encryption, ephemeral: encryption }),
  features,
  udev: section({ rules: texts }),
  logging: section({ destinations: always(list(logDestination)) }),
  kernel: section({ modules: list(section({ name: keptText, parameters: texts })) }),
  seccompProfiles: list(section({ name: keptText, value: always(free) })),
  baseRuntimeSpecOverrides: free,
  nodeLabels: textMap,
  nodeAnnotations: textMap,
  nodeTaints: textMap,
});
