import { url } from "./addresses.js";
import { duration } from "./quantities.js";
import {
  acceptedCAs,
  base64,
  boolean,
  extraArgs,
  flag,
  integer,
  keptText,
  keptTexts,
  keyPair,
  manifest,
  sameBy,
  text,
  textMap,
  texts,
} from "./scalars.js";
import { always, free, group, list, optional, replaced, type Shape, section } from "./shape.js";

const resources = section({ requests: free, limits: free });

const staticPod = {
  image: text,
  extraArgs,
  extraVolumes: list(section({ hostPath: keptText, mountPath: keptText, readonly: boolean })),
  env: textMap,
};

const apiServer = section({
  ...staticPod,
  certSANs: texts,
  disablePodSecurityPolicy: flag,
  admissionControl: list(section({ name: keptText, configuration: always(free) }), sameBy("name")),
  auditPolicy: replaced(free),
  resources,
  authorizationConfig: list(section({ type: keptText, name: keptText, webhook: free })),
});

const network = section({
  cni: section({
    name: text,
    urls: texts,
    flannel: section({ extraArgs: texts, kubeNetworkPoliciesEnabled: flag }),
  }),
  dnsDomain: keptText,
  podSubnets: replaced(keptTexts),
  serviceSubnets: replaced(keptTexts),
});

const discoveryRegistries = group({
  kubernetes: always(group({ disabled: flag })),
  service: always(group({ disabled: flag, endpoint: text })),
});

/** `cluster` */
export const clusterShape: Shape = section({
  id: text,
  secret: text,
  controlPlane: always(section({ endpoint: always(optional(url)), localAPIServerPort: integer })),
  clusterName: text,
  network,
  token: text,
  aescbcEncryptionSecret: text,
  secretboxEncryptionSecret: text,
  ca: keyPair,
  acceptedCAs,
  aggregatorCA: keyPair,
  serviceAccount: replaced(section({ key: always(base64) })),
  apiServer,
  controllerManager: section({ ...staticPod, resources }),
  proxy: section({ disabled: flag, image: text, mode: text, extraArgs }),
  scheduler: section({ ...staticPod, resources, config: free }),
  discovery: section({
    enabled: flag,
    registries: always(discoveryRegistries),
  }),
  etcd: section({
    image: text,
    ca: always(keyPair),
    extraArgs,
    subnet: text,
    advertisedSubnets: texts,
    listenSubnets: texts,
  }),
  coreDNS: section({ disabled: flag, image: text }),
  externalCloudProvider: section({ enabled: flag, manifests: texts }),
  extraManifests: texts,
  extraManifestHeaders: textMap,
  inlineManifests: list(section({ name: keptText, contents: always(manifest) })),
  adminKubeconfig: section({ certLifetime: duration }),
  allowSchedulingOnMasters: flag,
  allowSchedulingOnControlPlanes: flag,
});
