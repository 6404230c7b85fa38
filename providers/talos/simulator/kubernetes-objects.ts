// What Kubernetes would hold of a site's machines, worked out from their state on each request.
import type { HttpResponse } from "../../shared/simulator/http-server.js";
import { installationOf } from "./installation.js";
import type { Machine } from "./machine.js";

export const STATIC_PODS: readonly string[] = ["kube-apiserver", "kube-controller-manager", "kube-scheduler"];

export interface KubernetesObject {
  readonly metadata: { readonly name: string; readonly labels: Readonly<Record<string, string>> };
  readonly spec: object;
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

function nodeOf({ hostname, address, config, condition, power }: Machine): KubernetesObject {
  const role = config?.controlPlane && { "node-role.kubernetes.io/control-plane": "" };
  return {
    metadata: { name: hostname, labels: { ...role } },
    spec: { unschedulable: condition.cordoned },
    status: {
      addresses: [{ type: "InternalIP", address }],
      conditions: readiness(power === "on" ? condition.notReady : "the kubelet has gone silent"),
    },
  };
}

const templateOf = (app: string) => ({
  metadata: { labels: { "k8s-app": app } },
  spec: { containers: [{ name: app, image: app }] },
});

function podOf(app: string, { hostname, condition, power }: Machine): KubernetesObject {
  const crashes = condition.crashing.includes(app);
  const { metadata, spec } = templateOf(app);
  const state = crashes ? { waiting: { reason: "CrashLoopBackOff" } } : { running: {} };
  return {
    metadata: { ...metadata, name: `${app}-${hostname}` },
    spec: { ...spec, nodeName: hostname },
    status: {
      phase: "Running",
      conditions: readiness(crashes || power !== "on" ? "a container is not ready" : undefined),
      containerStatuses: [{ name: app, state }],
    },
  };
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

/** `machines` are those that were configured for the cluster. */
export function objectsOf(machines: readonly Machine[]): Record<Kind, KubernetesObject[]> {
  const nodes = machines.filter(({ condition }) => condition.registered);
  const controlPlane = nodes.filter((machine) => machine.hasEtcd());
  const config = controlPlane[0]?.config;
  const { proxy = false, dns = false } = config ? installationOf(config) : {};
  const dnsHosts = dns ? nodes.slice(-2) : [];
  const scheduled = { desiredNumberScheduled: nodes.length, currentNumberScheduled: nodes.length };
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

/** Answers a list request. Of selectors it knows `key = value` and `key in (values)`. */
export function listObjects(
  path: string,
  query: URLSearchParams,
  machines: readonly Machine[],
): HttpResponse {
  const kind = collections[path];
  if (!kind) return { status: 404, body: "404 page not found" };
  const [key, ...values] = (query.get("labelSelector") ?? "").split(/\s+in\s+\(|[\s=,)]+/).filter(Boolean);
  const items = objectsOf(machines)[kind].filter(
    ({ metadata }) => !key || values.includes(metadata.labels[key] ?? ""),
  );
  const apiVersion = path.startsWith("/apis/") ? "apps/v1" : "v1";
  return { json: { kind: `${kind}List`, apiVersion, metadata: {}, items } };
}
