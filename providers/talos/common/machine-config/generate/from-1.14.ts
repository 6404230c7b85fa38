// The format in which each part of Kubernetes has a document of its own.
import type { Secrets } from "../secrets.js";
import type { Mapping } from "../tree.js";
import type { ClusterOptions, MachineType } from "./options.js";
import {
  AUDIT_POLICY,
  clusterNetwork,
  document,
  etcd,
  image,
  KUBEPRISM_PORT,
  machineIdentity,
  NO_LOAD_BALANCER,
  networkDocuments,
  POD_SECURITY,
  when,
} from "./parts.js";

export function documentsFrom14(type: MachineType, options: ClusterOptions, secrets: Secrets): Mapping[] {
  const isControlPlane = type === "controlplane";
  const main = {
    version: "v1alpha1",
    debug: false,
    persist: options.persist,
    machine: { ...machineIdentity(type, options, secrets), features: { diskQuotaSupport: true } },
    cluster: { token: secrets["cluster.token"], etcd: when(isControlPlane, etcd(secrets)) },
  };
  return [
    main,
    ...machine(options, secrets),
    ...networkDocuments(options),
    ...kubernetesNode(isControlPlane, options, secrets),
    ...(isControlPlane ? controlPlane(options, secrets) : []),
  ];
}

/** These documents hold plain PEM, where the main one holds base64. */
const pem = (encoded = ""): string => Buffer.from(encoded, "base64").toString();

function machine({ discovery, installDisk, installImage }: ClusterOptions, secrets: Secrets): Mapping[] {
  const service = document("DiscoveryServiceConfig", {
    name: "default",
    endpoint: "https://discovery.talos.dev/",
  });
  const install = document("UnattendedInstallConfig", {
    installer: { image: when(installImage !== "", installImage) },
    provisioning: { diskSelector: { match: `disk.dev_path == ${JSON.stringify(installDisk)}` }, wipe: false },
  });
  return [
    ...(discovery ? [service] : []),
    document("DiscoveryIdentityConfig", {
      clusterID: secrets["cluster.id"],
      clusterSecret: secrets["cluster.secret"],
    }),
    ...(installDisk ? [install] : []),
    document("ResolverConfig", { hostDNS: { enabled: true, forwardKubeDNSToHost: true } }),
    document("VolumeConfig", { name: "EPHEMERAL", mount: { secure: true } }),
    document("FilesystemTrimConfig", { interval: "168h0m0s" }),
    document("SecurityProfileConfig", { workloadIsolation: true }),
  ];
}

function kubernetesNode(isControlPlane: boolean, options: ClusterOptions, secrets: Secrets): Mapping[] {
  const role = "node-role.kubernetes.io/control-plane";
  const cert = pem(secrets["cluster.ca.crt"]);
  return [
    document("KubeClusterConfig", { clusterName: options.name, endpoint: options.endpoint }),
    document("KubeNodeConfig", {
      nodeIP: {},
      ...(isControlPlane && {
        labels: { [role]: "", ...NO_LOAD_BALANCER },
        taints: { [role]: "NoSchedule" },
      }),
    }),
    document("KubeletConfig", {
      ...image("kubelet", options),
      config: {},
      defaultRuntimeSeccompProfileEnabled: true,
    }),
    document("KubeNetworkConfig", clusterNetwork(options)),
    document(
      "KubeAPIServerCAConfig",
      isControlPlane ? { issuingCA: { cert, key: pem(secrets["cluster.ca.key"]) } } : { acceptedCAs: [cert] },
    ),
    document("KubePrismConfig", { port: KUBEPRISM_PORT }),
  ];
}

function controlPlane(options: ClusterOptions, secrets: Secrets): Mapping[] {
  const probes = ["/livez", "/readyz", "/healthz"].map((path) => ({ path }));
  const { additionalSans } = options;
  return [
    document("KubeAggregatorCAConfig", {
      issuingCA: {
        cert: pem(secrets["cluster.aggregatorCA.crt"]),
        key: pem(secrets["cluster.aggregatorCA.key"]),
      },
    }),
    document("KubeAdmissionControlConfig", POD_SECURITY),
    document("KubeAuditPolicyConfig", { configuration: AUDIT_POLICY }),
    document("KubeAuthenticationConfig", {
      configuration: { anonymous: { conditions: probes, enabled: true }, jwt: [] },
    }),
    document("KubeAuthorizerConfig", { name: "node", type: "Node" }),
    document("KubeAuthorizerConfig", { name: "rbac", type: "RBAC" }),
    document("KubeEtcdEncryptionConfig", {
      config: { resources: [{ providers: encryptionProviders(secrets), resources: ["secrets"] }] },
    }),
    document("KubeServiceAccountConfig", {
      issuer: { privateKey: pem(secrets["cluster.serviceAccount.key"]), issuerURL: options.endpoint },
    }),
    document("KubeAPIServerConfig", {
      ...image("apiserver", options),
      certExtraSANs: when(additionalSans.length > 0, additionalSans),
    }),
    document("KubeControllerManagerConfig", image("controller-manager", options)),
    document("KubeSchedulerConfig", { ...image("scheduler", options), config: {} }),
    document("KubeProxyConfig", { ...image("proxy", options), config: {} }),
    document("KubeFlannelCNIConfig", { backendType: "vxlan", backendPort: 4789 }),
    document("KubeCoreDNSConfig", { enabled: true }),
  ];
}

/**
 * Each value in etcd starts with the provider and the key name that encrypted it, so both stay as nodes of
 * earlier formats set them. Talos 1.14.0-rc.1 lists an AES-CBC key under secretbox, which cannot read that data.
 */
function encryptionProviders(secrets: Secrets): Mapping[] {
  const provider = (kind: string, name: string, secret: string | undefined): Mapping[] =>
    secret ? [{ [kind]: { keys: [{ name, secret }] } }] : [];
  return [
    ...provider("secretbox", "key2", secrets["cluster.secretboxEncryptionSecret"]),
    ...provider("aescbc", "key1", secrets["cluster.aescbcEncryptionSecret"]),
  ];
}
