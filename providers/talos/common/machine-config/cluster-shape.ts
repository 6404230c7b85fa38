import { argument, duration, manifest } from "./scalar-shapes.js";
import {
  always,
  flag,
  free,
  integer,
  keptText,
  keptTexts,
  keyPair,
  list,
  map,
  replaced,
  section,
  text,
  textMap,
  texts,
} from "./shape.js";

const component = { image: text, extraArgs: map(argument) };

const staticPod = {
  ...component,
  extraVolumes: list(
    section({ hostPath: keptText, mountPath: keptText, readonly: { ...flag, droppedWhenEmpty: true } }),
  ),
  env: textMap,
  resources: section({ requests: free, limits: free }),
};

const apiServer = section({
  ...staticPod,
  certSANs: texts,
  disablePodSecurityPolicy: flag,
  admissionControl: list(section({ name: keptText, configuration: always(free, {}) }), "name"),
  auditPolicy: replaced(free),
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

const discoveryRegistries = section({
  kubernetes: always(section({ disabled: flag }), {}),
  service: always(section({ disabled: flag, endpoint: text }), {}),
});

/** `cluster` */
export const clusterShape = section({
  id: text,
  secret: text,
  controlPlane: always(section({ endpoint: always(text, null), localAPIServerPort: integer }), null),
  clusterName: text,
  network,
  token: text,
  aescbcEncryptionSecret: text,
  secretboxEncryptionSecret: text,
  ca: keyPair,
  acceptedCAs: list(section({ crt: keptText })),
  aggregatorCA: keyPair,
  serviceAccount: section({ key: keptText }),
  apiServer,
  controllerManager: section(staticPod),
  proxy: section({ disabled: flag, mode: text, ...component }),
  scheduler: section({ ...staticPod, config: free }),
  discovery: section({
    enabled: flag,
    registries: always(discoveryRegistries, { kubernetes: {}, service: {} }),
  }),
  etcd: section({
    ...component,
    ca: always(keyPair, null),
    subnet: text,
    advertisedSubnets: texts,
    listenSubnets: texts,
  }),
  coreDNS: section({ disabled: flag, image: text }),
  externalCloudProvider: section({ enabled: flag, manifests: texts }),
  extraManifests: texts,
  extraManifestHeaders: textMap,
  inlineManifests: list(section({ name: keptText, contents: always(manifest, "") })),
  adminKubeconfig: section({ certLifetime: duration }),
  allowSchedulingOnMasters: flag,
  allowSchedulingOnControlPlanes: flag,
});
