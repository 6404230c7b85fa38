import { type Infer, type Reader, shape } from "terrasmith/http";
import type { Kubeconfig } from "../kubeconfig.js";
import { kubernetesClient } from "../kubernetes-api.js";

export interface KubernetesNode {
  readonly name: string;
  readonly addresses: readonly string[];
  readonly controlPlane: boolean;
  readonly cordoned: boolean;
  /** Why it is not ready, if it is not. */
  readonly unready: string | undefined;
}

export interface Pod {
  readonly name: string;
  readonly app: string;
  readonly node: string | undefined;
  readonly unready: string | undefined;
}

/** What Kubernetes holds of the nodes, and of the pods that Talos runs on them. */
export interface KubernetesObjects {
  readonly nodes: readonly KubernetesNode[];
  /** Without those that have ended or are being deleted, which linger after a reboot. */
  readonly pods: readonly Pod[];
  /** On how many nodes kube-proxy should run. */
  readonly proxies: number;
  readonly dnsReplicas: number;
}

export const CONTROL_PLANE_APPS = ["kube-apiserver", "kube-controller-manager", "kube-scheduler"] as const;

const text = shape.string().optional();

const common = {
  name: shape.string().at("metadata", "name"),
  labels: shape.map(shape.string()).default({}).at("metadata", "labels"),
  conditions: shape
    .list(shape.object({ type: text, status: text, reason: text, message: text }))
    .default([])
    .at("status", "conditions"),
};

const nodeShape = shape.object({
  ...common,
  addresses: shape
    .list(shape.object({ address: shape.string() }))
    .default([])
    .at("status", "addresses"),
  cordoned: shape.boolean().default(false).at("spec", "unschedulable"),
});

const container = shape.object({
  waiting: text.at("state", "waiting", "reason"),
  terminated: shape.unknown().optional().at("state", "terminated"),
});

const podShape = shape.object({
  ...common,
  deleted: text.at("metadata", "deletionTimestamp"),
  node: text.at("spec", "nodeName"),
  phase: text.at("status", "phase"),
  containers: shape.list(container).default([]).at("status", "containerStatuses"),
});

const countAt = (...place: string[]): Reader<{ count: number }> =>
  shape.object({
    count: shape
      .integer()
      .default(0)
      .at(...place),
  });

/** Throws an `HttpError` if the API server does not give them. */
export async function readKubernetes(
  kubeconfig: Kubeconfig,
  signal: AbortSignal,
): Promise<KubernetesObjects> {
  const client = kubernetesClient(kubeconfig, { timeout: 15_000, retry: { attempts: 1 } });

  async function list<T>(path: string, shape: Reader<T>, ...apps: string[]): Promise<T[]> {
    const query = { labelSelector: apps.length > 0 ? `k8s-app in (${apps.join(",")})` : undefined };
    const items: T[] = [];
    for await (const item of client.items(path, { shape, query, signal })) items.push(item);
    return items;
  }

  try {
    const system = "namespaces/kube-system";
    const nodes = await list("/api/v1/nodes", nodeShape);
    const pods = await list(
      `/api/v1/${system}/pods`,
      podShape,
      ...CONTROL_PLANE_APPS,
      "kube-proxy",
      "kube-dns",
    );
    const scheduled = countAt("status", "desiredNumberScheduled");
    const [proxy] = await list(`/apis/apps/v1/${system}/daemonsets`, scheduled, "kube-proxy");
    const [dns] = await list(`/apis/apps/v1/${system}/deployments`, countAt("spec", "replicas"), "kube-dns");
    return {
      nodes: nodes.map(toNode),
      pods: pods.filter((pod) => !hasEnded(pod)).map(toPod),
      proxies: proxy?.count ?? 0,
      dnsReplicas: dns?.count ?? 0,
    };
  } finally {
    client.close();
  }
}

function toNode({ name, addresses, labels, cordoned, conditions }: Infer<typeof nodeShape>): KubernetesNode {
  return {
    name,
    addresses: addresses.map(({ address }) => address),
    controlPlane: "node-role.kubernetes.io/control-plane" in labels,
    cordoned,
    unready: whyUnready(conditions),
  };
}

function toPod({ name, labels, node, containers, conditions }: Infer<typeof podShape>): Pod {
  const waiting = containers.find(({ waiting }) => waiting)?.waiting;
  const unready = whyUnready(conditions);
  return { name, app: labels["k8s-app"] ?? "", node, unready: unready && (waiting ?? unready) };
}

function hasEnded({ deleted, phase, containers }: Infer<typeof podShape>): boolean {
  return (
    deleted !== undefined ||
    phase === "Failed" ||
    phase === "Succeeded" ||
    (containers.length > 0 && containers.every(({ terminated }) => terminated))
  );
}

/** A pod that no node has taken has no `Ready` condition, and says why in `PodScheduled`. */
function whyUnready(conditions: Infer<typeof common.conditions>): string | undefined {
  const ready = conditions.find(({ type }) => type === "Ready");
  if (ready?.status === "True") return undefined;
  const telling = ready ?? conditions.find(({ type }) => type === "PodScheduled");
  return telling?.message || telling?.reason || "no reason given";
}
