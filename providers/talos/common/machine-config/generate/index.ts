import { writeDocument } from "../conform.js";
import type { Secrets } from "../secrets.js";
import type { Mapping, Tree } from "../tree.js";

export type MachineType = "controlplane" | "worker";

export interface ClusterOptions {
  readonly name: string;
  readonly endpoint: string;
  /** See `parseFormat`. */
  readonly format: number;
  readonly kubernetesVersion: string;
  readonly installDisk: string;
  readonly installImage: string;
  readonly dnsDomain: string;
  readonly persist: boolean;
  readonly discovery: boolean;
  readonly kubespan: boolean;
  readonly additionalSans: readonly string[];
  readonly registryMirrors: Readonly<Record<string, string>>;
}

/** The documents that `talosctl gen config` writes for these options and secrets. */
export function generateConfig(type: MachineType, options: ClusterOptions, secrets: Secrets): Mapping[] {
  const main = {
    version: "v1alpha1",
    debug: false,
    persist: options.persist,
    machine: machine(type, options, secrets),
    cluster: { ...cluster(options, secrets), ...(type === "controlplane" && controlPlane(options, secrets)) },
  };
  const further = [
    ...Object.entries(options.registryMirrors).map(([name, url]) => ({
      apiVersion: "v1alpha1",
      kind: "RegistryMirrorConfig",
      name,
      endpoints: [{ url }],
    })),
    { apiVersion: "v1alpha1", kind: "HostnameConfig", auto: "stable" },
  ];
  return [main, ...(options.format >= 12 ? further : [])].map(writeDocument);
}

const when = (condition: boolean, value: Tree = true): Tree | undefined => (condition ? value : undefined);

const image = (name: string, { kubernetesVersion }: ClusterOptions): Mapping => ({
  image: when(kubernetesVersion !== "", `${name}:v${kubernetesVersion.replace(/^v/, "")}`),
});

function machine(type: MachineType, options: ClusterOptions, secrets: Secrets): Mapping {
  const { format } = options;
  const mirrors = Object.entries(options.registryMirrors).map(([host, url]) => [host, { endpoints: [url] }]);
  const movedRegistry = { endpoints: ["https://registry.k8s.io", "https://k8s.gcr.io"] };
  return {
    type,
    token: secrets["machine.token"],
    ca: { crt: secrets["machine.ca.crt"], key: type === "worker" ? "" : secrets["machine.ca.key"] },
    certSANs: options.additionalSans,
    kubelet: {
      ...image("ghcr.io/siderolabs/kubelet", options),
      defaultRuntimeSeccompProfileEnabled: when(format >= 2),
      disableManifestsDirectory: when(format >= 3),
    },
    network: { kubespan: when(options.kubespan, { enabled: true }) },
    install: {
      disk: options.installDisk,
      image: options.installImage,
      wipe: false,
      grubUseUKICmdline: when(format >= 12),
    },
    registries: when(format < 12, {
      mirrors: { "k8s.gcr.io": when(format === 2, movedRegistry), ...Object.fromEntries(mirrors) },
    }),
    features: {
      rbac: when(format < 12),
      stableHostname: when(format >= 2 && format < 12),
      apidCheckExtKeyUsage: when(format >= 3 && format < 12),
      diskQuotaSupport: when(format >= 5),
      kubePrism: when(format >= 6, { enabled: true, port: 7445 }),
      hostDNS: when(format >= 7, { enabled: true, forwardKubeDNSToHost: when(format >= 8) }),
    },
    nodeLabels: when(type === "controlplane" && format >= 8, {
      "node.kubernetes.io/exclude-from-external-load-balancers": "",
    }),
  };
}

function cluster(options: ClusterOptions, secrets: Secrets): Mapping {
  return {
    id: secrets["cluster.id"],
    secret: secrets["cluster.secret"],
    controlPlane: { endpoint: options.endpoint },
    clusterName: when(options.format >= 8, options.name),
    network: {
      dnsDomain: options.dnsDomain,
      podSubnets: ["10.244.0.0/16"],
      serviceSubnets: ["10.96.0.0/12"],
    },
    token: secrets["cluster.token"],
    ca: { crt: secrets["cluster.ca.crt"] },
    discovery: {
      enabled: options.discovery,
      registries: { kubernetes: { disabled: when(options.format >= 2) } },
    },
  };
}

function controlPlane(options: ClusterOptions, secrets: Secrets): Mapping {
  const { format } = options;
  // Not through URL, which would respell the host.
  const [, ipv6, endpointHost = ipv6 ?? ""] = /\/\/(?:\[(.*?)\]|([^:/?#]*))/.exec(options.endpoint) ?? [];
  return {
    clusterName: options.name,
    // Whatever the format, the cluster keeps the secret that its etcd data is encrypted with.
    aescbcEncryptionSecret: secrets["cluster.aescbcEncryptionSecret"],
    secretboxEncryptionSecret: secrets["cluster.secretboxEncryptionSecret"],
    ca: { crt: secrets["cluster.ca.crt"], key: secrets["cluster.ca.key"] },
    aggregatorCA: { crt: secrets["cluster.aggregatorCA.crt"], key: secrets["cluster.aggregatorCA.key"] },
    serviceAccount: { key: secrets["cluster.serviceAccount.key"] },
    apiServer: {
      ...image("registry.k8s.io/kube-apiserver", options),
      certSANs: [...(format < 12 ? [endpointHost] : []), ...options.additionalSans],
      disablePodSecurityPolicy: when(format < 12),
      admissionControl: when(format >= 1, [{ name: "PodSecurity", configuration: POD_SECURITY }]),
      auditPolicy: when(format >= 3, {
        apiVersion: "audit.k8s.io/v1",
        kind: "Policy",
        rules: [{ level: "Metadata" }],
      }),
    },
    controllerManager: image("registry.k8s.io/kube-controller-manager", options),
    proxy: image("registry.k8s.io/kube-proxy", options),
    scheduler: image("registry.k8s.io/kube-scheduler", options),
    etcd: { ca: { crt: secrets["cluster.etcd.ca.crt"], key: secrets["cluster.etcd.ca.key"] } },
  };
}

const POD_SECURITY: Mapping = {
  apiVersion: "pod-security.admission.config.k8s.io/v1alpha1",
  kind: "PodSecurityConfiguration",
  defaults: {
    audit: "restricted",
    "audit-version": "latest",
    enforce: "baseline",
    "enforce-version": "latest",
    warn: "restricted",
    "warn-version": "latest",
  },
  exemptions: { namespaces: ["kube-system"], runtimeClasses: [], usernames: [] },
};
