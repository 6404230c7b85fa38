// The parts of Kubernetes' nodes and pods that a health check, a drain and an upgrade look at.
import { type Infer, shape } from "terrasmith/http";

export interface KubernetesNode {
  readonly name: string;
  readonly uid: string | undefined;
  readonly addresses: readonly string[];
  /** The addresses at which other nodes reach it. */
  readonly internalIps: readonly string[];
  readonly annotations: Readonly<Record<string, string>>;
  readonly kubeletVersion: string | undefined;
  readonly controlPlane: boolean;
  readonly cordoned: boolean;
  /** Why it is not ready, if it is not. */
  readonly unready: string | undefined;
}

export interface Pod {
  readonly name: string;
  readonly namespace: string;
  readonly uid: string | undefined;
  readonly app: string;
  readonly images: readonly string[];
  /** A static pod, or one of a DaemonSet, which no drain can move. */
  readonly isBound: boolean;
  /** Whether it has ended or is being deleted. Such pods linger after a reboot. */
  readonly hasEnded: boolean;
  readonly node: string | undefined;
  readonly unready: string | undefined;
}

export const CONTROL_PLANE_APPS = ["kube-apiserver", "kube-controller-manager", "kube-scheduler"] as const;

const text = shape.string().optional();

const common = {
  name: shape.string().at("metadata", "name"),
  uid: text.at("metadata", "uid"),
  annotations: shape.map(shape.string()).default({}).at("metadata", "annotations"),
  labels: shape.map(shape.string()).default({}).at("metadata", "labels"),
  conditions: shape
    .list(shape.object({ type: text, status: text, reason: text, message: text }))
    .default([])
    .at("status", "conditions"),
};

export const nodeShape = shape.object({
  ...common,
  addresses: shape
    .list(shape.object({ type: text, address: shape.string() }))
    .default([])
    .at("status", "addresses"),
  cordoned: shape.boolean().default(false).at("spec", "unschedulable"),
  kubeletVersion: text.at("status", "nodeInfo", "kubeletVersion"),
});

const container = shape.object({
  waiting: text.at("state", "waiting", "reason"),
  terminated: shape.unknown().optional().at("state", "terminated"),
});

export const podShape = shape.object({
  ...common,
  namespace: shape.string().default("default").at("metadata", "namespace"),
  owners: shape
    .list(shape.object({ kind: text }))
    .default([])
    .at("metadata", "ownerReferences"),
  specs: shape
    .list(shape.object({ image: shape.string().default("") }))
    .default([])
    .at("spec", "containers"),
  deleted: text.at("metadata", "deletionTimestamp"),
  node: text.at("spec", "nodeName"),
  phase: text.at("status", "phase"),
  containers: shape.list(container).default([]).at("status", "containerStatuses"),
});

export function toNode({ addresses, labels, conditions, ...node }: Infer<typeof nodeShape>): KubernetesNode {
  return {
    ...node,
    uid: node.uid,
    kubeletVersion: node.kubeletVersion,
    addresses: addresses.map(({ address }) => address),
    internalIps: addresses.filter(({ type }) => type === "InternalIP").map(({ address }) => address),
    controlPlane: "node-role.kubernetes.io/control-plane" in labels,
    unready: whyUnready(conditions),
  };
}

export function toPod(pod: Infer<typeof podShape>): Pod {
  const { name, namespace, uid, node, labels, annotations, owners } = pod;
  const waiting = pod.containers.find(({ waiting }) => waiting)?.waiting;
  const unready = whyUnready(pod.conditions);
  return {
    name,
    namespace,
    uid,
    node,
    app: labels["k8s-app"] ?? "",
    images: pod.specs.map(({ image }) => image),
    isBound: "kubernetes.io/config.mirror" in annotations || owners.some(({ kind }) => kind === "DaemonSet"),
    hasEnded: hasEnded(pod),
    unready: unready && (waiting ?? unready),
  };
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
