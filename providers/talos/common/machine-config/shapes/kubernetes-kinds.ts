import { prefix, url } from "./addresses.js";
import { extraArgs, flag, integer, keptText, text, textMap, texts, uint16, uint32 } from "./scalars.js";
import { always, each, type Fields, free, group, list, optional, replaced, section } from "./shape.js";

const name = keptText;
const image = keptText;
const config = always(free);
const resources = group({ requests: free, limits: free });
const staticPod: Fields = { extraArgs, env: textMap, resources };
const authority: Fields = { issuingCA: section({ cert: text, key: text }), acceptedCAs: texts };
const wholeConfiguration: Fields = { configuration: replaced(config) };

/** The documents that take the place of `cluster` and `machine.kubelet` from Talos 1.14. */
export const kubernetesKinds: Readonly<Record<string, Fields>> = {
  DiscoveryIdentityConfig: each(keptText, "clusterID clusterSecret"),
  DiscoveryServiceConfig: { name, endpoint: always(url) },
  KubeAdmissionControlConfig: { name, configuration: config },
  KubeAggregatorCAConfig: authority,
  KubeAPIServerCAConfig: authority,
  KubeAPIServerConfig: {
    image,
    ...staticPod,
    apiPort: optional(integer),
    certExtraSANs: texts,
    startupProbes: flag,
  },
  KubeAuditPolicyConfig: wholeConfiguration,
  KubeAuthenticationConfig: wholeConfiguration,
  KubeAuthorizerConfig: { name, type: keptText, webhook: free },
  KubeClusterConfig: { clusterName: keptText, endpoint: always(url) },
  KubeControllerManagerConfig: { enabled: flag, image, ...staticPod },
  KubeCoreDNSConfig: { enabled: flag, image: text },
  KubeCredentialProviderConfig: wholeConfiguration,
  KubeEtcdEncryptionConfig: { config },
  KubeExternalManifestConfig: { name, headers: textMap, url: always(url) },
  KubeFlannelCNIConfig: {
    backendType: keptText,
    backendPort: uint16,
    backendMTU: uint32,
    backendExtraConfig: free,
    resources,
    extraArgs: texts,
    kubeNetworkPoliciesEnabled: flag,
  },
  KubeInlineManifestConfig: { name, manifest: keptText },
  KubeletConfig: { image, config, extraArgs, clusterDNS: texts, defaultRuntimeSeccompProfileEnabled: flag },
  KubeNetworkConfig: {
    dnsDomain: keptText,
    ...each(always(replaced(list(prefix))), "podSubnets serviceSubnets"),
    ...each(integer, "nodeCIDRMaskSizeIPv4 nodeCIDRMaskSizeIPv6"),
  },
  KubeNodeConfig: {
    ...each(flag, "skipNodeRegistration registerWithFQDN"),
    nodeIP: always(group({ validSubnets: texts })),
    ...each(textMap, "labels annotations taints"),
  },
  KubePrismConfig: { port: always(integer), tlsServerName: text },
  KubeProxyConfig: { enabled: flag, image: text, mode: text, config, extraArgs, resources },
  KubeSchedulerConfig: { enabled: flag, image, config, ...staticPod },
  KubeServiceAccountConfig: {
    issuer: always(group({ privateKey: keptText, issuerURL: always(url) })),
    accepted: group({ publicKeys: texts, issuers: list(url), audiences: texts }),
  },
  KubeStaticPodConfig: { name, pod: replaced(config) },
  KubeTalosAPIAccessConfig: each(texts, "allowedRoles allowedKubernetesNamespaces"),
};
