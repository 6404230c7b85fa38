// The formats in which nearly everything is in the main document.
import type { Secrets } from "../secrets.js";
import type { Mapping } from "../tree.js";
import type { ClusterOptions, MachineType } from "./options.js";
import {
  AUDIT_POLICY,
  clusterNetwork,
  etcd,
  image,
  KUBEPRISM_PORT,
  machineIdentity,
  NO_LOAD_BALANCER,
  networkDocuments,
  POD_SECURITY,
  when,
} from "./parts.js";

export function documentsUpTo13(type: MachineType, options: ClusterOptions, secrets: Secrets): Mapping[] {
  const main = {
    version: "v1alpha1",
    debug: false,
    persist: options.persist,
    machine: machine(type, options, secrets),
    cluster: { ...cluster(options, secrets), ...(type === "controlplane" && controlPlane(options, secrets)) },
  };
  return [main, ...networkDocuments(options)];
}

function machine(type: MachineType, options: ClusterOptions, secrets: Secrets): Mapping {
  const { format } = options;
  const mirrors = Object.entries(options.registryMirrors).map(([host, url]) => [host, { endpoints: [url] }]);
  const movedRegistry = { endpoints: ["https://registry.k8s.io", "https://k8s.gcr.io"] };
  return {
    ...machineIdentity(type, options, secrets),
    kubelet: {
      ...image("kubelet", options),
      defaultRuntimeSeccompProfileEnabled: when(format >= 2),
      disableManifestsDirectory: when(format >= 3),
    },
    network: when(format < 13, { kubespan: when(options.kubespan, { enabled: true }) }),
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
      kubePrism: when(format >= 6, { enabled: true, port: KUBEPRISM_PORT }),
      hostDNS: when(format >= 7, { enabled: true, forwardKubeDNSToHost: when(format >= 8) }),
    },
    nodeLabels: when(type === "controlplane" && format >= 8, NO_LOAD_BALANCER),
  };
}

function cluster(options: ClusterOptions, secrets: Secrets): Mapping {
  return {
    id: secrets["cluster.id"],
    secret: secrets["cluster.secret"],
    controlPlane: { endpoint: options.endpoint },
    clusterName: when(options.format >= 8, options.name),
    network: clusterNetwork(options),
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
  const [, ipv6, endpointHost = ipv6 ?? ""] =
    /\/\/(?:[^/?#]*@)?(?:\[(.*?)\]|([^:/?#]*))/.exec(options.endpoint) ?? [];
  return {
    clusterName: options.name,
    aescbcEncryptionSecret: secrets["cluster.aescbcEncryptionSecret"],
    secretboxEncryptionSecret: secrets["cluster.secretboxEncryptionSecret"],
    ca: { crt: secrets["cluster.ca.crt"], key: secrets["cluster.ca.key"] },
    aggregatorCA: { crt: secrets["cluster.aggregatorCA.crt"], key: secrets["cluster.aggregatorCA.key"] },
    serviceAccount: { key: secrets["cluster.serviceAccount.key"] },
    apiServer: {
      ...image("apiserver", options),
      certSANs: [...(format < 12 ? [endpointHost] : []), ...options.additionalSans],
      disablePodSecurityPolicy: when(format < 12),
      admissionControl: when(format >= 1, [POD_SECURITY]),
      auditPolicy: when(format >= 3, AUDIT_POLICY),
    },
    controllerManager: image("controller-manager", options),
    proxy: image("proxy", options),
    scheduler: image("scheduler", options),
    etcd: etcd(secrets),
  };
}
