// What every format has in common.
import type { Secrets } from "../secrets.js";
import type { Mapping, Tree } from "../tree.js";
import type { ClusterOptions, MachineType } from "./options.js";

export const when = (condition: boolean, value: Tree = true): Tree | undefined =>
  condition ? value : undefined;

export const document = (kind: string, fields: Mapping): Mapping => ({
  apiVersion: "v1alpha1",
  kind,
  ...fields,
});

/** The image of a part of Kubernetes. Without a version, the node chooses. */
export function image(part: string, { kubernetesVersion }: ClusterOptions): Mapping {
  const name = part === "kubelet" ? "ghcr.io/siderolabs/kubelet" : `registry.k8s.io/kube-${part}`;
  return { image: when(kubernetesVersion !== "", `${name}:v${kubernetesVersion.replace(/^v/, "")}`) };
}

/** The start of `machine`: what a node is, and how it proves that. */
export function machineIdentity(type: MachineType, options: ClusterOptions, secrets: Secrets): Mapping {
  return {
    type,
    token: secrets["machine.token"],
    ca: { crt: secrets["machine.ca.crt"], key: type === "worker" ? "" : secrets["machine.ca.key"] },
    certSANs: options.additionalSans,
  };
}

export const etcd = (secrets: Secrets): Mapping => ({
  ca: { crt: secrets["cluster.etcd.ca.crt"], key: secrets["cluster.etcd.ca.key"] },
});

export const clusterNetwork = ({ dnsDomain }: ClusterOptions): Mapping => ({
  dnsDomain,
  podSubnets: ["10.244.0.0/16"],
  serviceSubnets: ["10.96.0.0/12"],
});

/** The documents that took the place of parts of `machine` in 1.12 and 1.13. */
export function networkDocuments({ format, registryMirrors, kubespan }: ClusterOptions): Mapping[] {
  if (format < 12) return [];
  return [
    ...Object.entries(registryMirrors).map(([name, url]) =>
      document("RegistryMirrorConfig", { name, endpoints: [{ url }] }),
    ),
    document("HostnameConfig", { auto: "stable" }),
    ...(format >= 13 && kubespan ? [document("KubeSpanConfig", { enabled: true })] : []),
  ];
}

export const KUBEPRISM_PORT = 7445;

export const NO_LOAD_BALANCER: Mapping = { "node.kubernetes.io/exclude-from-external-load-balancers": "" };

export const AUDIT_POLICY: Mapping = {
  apiVersion: "audit.k8s.io/v1",
  kind: "Policy",
  rules: [{ level: "Metadata" }],
};

export const POD_SECURITY: Mapping = {
  name: "PodSecurity",
  configuration: {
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
  },
};
