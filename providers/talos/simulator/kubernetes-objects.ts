// What Kubernetes would hold of a site's machines, worked out from their state on each request.
import { type Installation, installationOf } from "./installation.js";
import type { Machine } from "./machine.js";

export const STATIC_PODS: readonly string[] = ["kube-apiserver", "kube-controller-manager", "kube-scheduler"];

export interface KubernetesObject {
  readonly metadata: {
    readonly name: string;
    readonly labels: Readonly<Record<string, string>>;
    readonly [more: string]: unknown;
  };
  readonly spec: { readonly nodeName?: string; readonly [more: string]: unknown };
  readonly status: object;
}

type Kind = "Node" | "Pod" | "DaemonSet" | "Deployment";

export const collections: Readonly<Record<string, Kind>> = {
  "/api/v1/nodes": "Node",
  "/api/v1/namespaces/kube-system/pods": "Pod",
  "/apis/apps/v1/namespaces/kube-system/daemonsets": "DaemonSet",
  "/apis/apps/v1/namespaces/kube-system/deployments": "Deployment",
};

const readiness = (problem: string | undefined): object[] => [
  { type: "Ready", status: problem ? "False" : "True", message: problem },
];

export function nodeOf(machine: Machine): KubernetesObject {
  const { hostname, address, registration, condition, power, config, images } = machine;
  const role = registration?.config.controlPlane && { "node-role.kubernetes.io/control-plane": "" };
  const kubelet = (images ?? (registration && installationOf(registration.config).images))?.kubelet ?? "";
  const isSilent = power !== "on" || !config || condition.brokenImages.includes(kubelet);
  return {
    metadata: {
      name: hostname,
      uid: registration?.uid,
      labels: { ...role },
      annotations: Object.fromEntries(registration?.annotations ?? []),
    },
    spec: { unschedulable: condition.cordoned },
    status: {
      addresses: [{ type: "InternalIP", address }],
      conditions: readiness(isSilent ? "the kubelet has gone silent" : condition.notReady),
      nodeInfo: { kubeletVersion: /:(v[\d.]+)/.exec(kubelet)?.[1] },
    },
  };
}

const templateOf = (app: string, image = app) => ({
  metadata: { labels: { "k8s-app": app } },
  spec: { containers: [{ name: app, image }] },
});

function podOf(app: string, { hostname, condition, power, images }: Machine): KubernetesObject {
  const image = new Map(Object.entries(images ?? {})).get(app) ?? app;
  const crashes = condition.crashing.includes(app) || condition.brokenImages.includes(image);
  const { metadata, spec } = templateOf(app, image);
  const state = crashes ? { waiting: { reason: "CrashLoopBackOff" } } : { running: {} };
  const owner = { apiVersion: "apps/v1", kind: "DaemonSet", name: app, uid: app, controller: true };
  return {
    metadata: {
      ...metadata,
      name: `${app}-${hostname}`,
      namespace: "kube-system",
      ...(STATIC_PODS.includes(app) && { annotations: { "kubernetes.io/config.mirror": image } }),
      ...(app === "kube-proxy" && { ownerReferences: [owner] }),
    },
    spec: { ...spec, nodeName: hostname },
    status: {
      phase: "Running",
      conditions: readiness(crashes || power !== "on" ? "a container is not ready" : undefined),
      containerStatuses: [{ name: app, state }],
    },
  };
}

/** The pods of a machine's users. */
export function workloadsOf(machine: Machine): KubernetesObject[] {
  return machine.condition.workloads.map(({ name }) => {
    const pod = podOf(name, machine);
    return { ...pod, metadata: { ...pod.metadata, name, namespace: "default" } };
  });
}

/** What Talos would create for kube-proxy. */
export function proxyManifests({ proxy, images }: Installation): object[] {
  const metadata = { name: "kube-proxy", namespace: "kube-system" };
  const template = templateOf("kube-proxy", images["kube-proxy"]);
  const spec = { selector: { matchLabels: template.metadata.labels }, template };
  const role = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "system:node-proxier" };
  const objects = [
    { apiVersion: "v1", kind: "ServiceAccount", metadata },
    {
      apiVersion: "rbac.authorization.k8s.io/v1",
      kind: "ClusterRoleBinding",
      metadata: { name: "kube-proxy" },
      roleRef: role,
      subjects: [{ kind: "ServiceAccount", ...metadata }],
    },
    { apiVersion: "apps/v1", kind: "DaemonSet", metadata, spec },
  ];
  return proxy ? objects : [];
}

function controllerOf(name: string, app: string, spec: object, status: object): KubernetesObject {
  const template = templateOf(app);
  const { labels } = template.metadata;
  return {
    metadata: { name, labels },
    spec: { ...spec, selector: { matchLabels: labels }, template },
    status,
  };
}

/** `machines` are those that are or were configured for the cluster. */
export function objectsOf(machines: readonly Machine[]): Record<Kind, KubernetesObject[]> {
  for (const machine of machines) machine.register();
  const nodes = machines.filter(({ condition, registration }) => condition.registered && registration);
  const controlPlane = nodes.filter((machine) => machine.hasEtcd());
  const config = controlPlane[0]?.config;
  const { proxy = false, dns = false } = config ? installationOf(config) : {};
  const dnsHosts = dns ? nodes.filter(({ condition }) => !condition.cordoned).slice(-2) : [];
  const count = nodes.length;
  const scheduled = {
    desiredNumberScheduled: count,
    currentNumberScheduled: count,
    updatedNumberScheduled: count,
  };
  return {
    Node: nodes.map(nodeOf),
    Pod: [
      ...controlPlane.flatMap((machine) => STATIC_PODS.map((app) => podOf(app, machine))),
      ...(proxy ? nodes : []).map((machine) => podOf("kube-proxy", machine)),
      ...dnsHosts.map((machine) => podOf("kube-dns", machine)),
    ],
    DaemonSet: proxy ? [controllerOf("kube-proxy", "kube-proxy", {}, scheduled)] : [],
    Deployment: dns ? [controllerOf("coredns", "kube-dns", { replicas: dnsHosts.length }, {})] : [],
  };
}
