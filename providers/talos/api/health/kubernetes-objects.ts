import { describeReply, HttpClient } from "../../../shared/http/client.js";
import { at, booleanAt, listAt, numberAt, stringAt } from "../../../shared/http/json.js";
import { NotYet } from "../failures.js";
import type { Kubeconfig } from "../kubeconfig.js";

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

export async function readKubernetes(
  { server, ca, cert, key }: Kubeconfig,
  signal: AbortSignal,
): Promise<KubernetesObjects> {
  const http = new HttpClient({ tls: { ca, cert, key }, timeout: 15_000 });

  async function list(path: string, ...apps: string[]): Promise<unknown[]> {
    const url = server.replace(/\/$/, "") + path;
    const query = new URLSearchParams({ limit: "250" });
    if (apps.length > 0) query.set("labelSelector", `k8s-app in (${apps.join(",")})`);
    const items: unknown[] = [];
    do {
      const reply = await http.request({ url: `${url}?${query}`, signal });
      if (reply.status !== 200 || !stringAt(reply.json, "kind")?.endsWith("List")) {
        const reason = stringAt(reply.json, "message");
        throw new NotYet(
          `GET ${url} answered ${reason ? `${reply.status}: ${reason}` : describeReply(reply)}.`,
        );
      }
      items.push(...listAt(reply.json, "items"));
      query.set("continue", stringAt(reply.json, "metadata", "continue") ?? "");
    } while (query.get("continue"));
    return items;
  }

  try {
    const nodes = await list("/api/v1/nodes");
    const pods = await list(
      "/api/v1/namespaces/kube-system/pods",
      ...CONTROL_PLANE_APPS,
      "kube-proxy",
      "kube-dns",
    );
    const [proxy] = await list("/apis/apps/v1/namespaces/kube-system/daemonsets", "kube-proxy");
    const [dns] = await list("/apis/apps/v1/namespaces/kube-system/deployments", "kube-dns");
    return {
      nodes: nodes.map(toNode),
      pods: pods.filter((pod) => !hasEnded(pod)).map(toPod),
      proxies: numberAt(proxy, "status", "desiredNumberScheduled") ?? 0,
      dnsReplicas: numberAt(dns, "spec", "replicas") ?? 0,
    };
  } finally {
    await http.close();
  }
}

function toNode(node: unknown): KubernetesNode {
  return {
    name: stringAt(node, "metadata", "name") ?? "",
    addresses: listAt(node, "status", "addresses").flatMap((entry) => stringAt(entry, "address") ?? []),
    controlPlane: at(node, "metadata", "labels", "node-role.kubernetes.io/control-plane") !== undefined,
    cordoned: booleanAt(node, "spec", "unschedulable") ?? false,
    unready: whyUnready(node),
  };
}

function toPod(pod: unknown): Pod {
  const waiting = containersOf(pod).flatMap(
    (container) => stringAt(container, "state", "waiting", "reason") ?? [],
  );
  const unready = whyUnready(pod);
  return {
    name: stringAt(pod, "metadata", "name") ?? "",
    app: stringAt(pod, "metadata", "labels", "k8s-app") ?? "",
    node: stringAt(pod, "spec", "nodeName"),
    unready: unready && (waiting[0] ?? unready),
  };
}

const containersOf = (pod: unknown): unknown[] => listAt(pod, "status", "containerStatuses");

function hasEnded(pod: unknown): boolean {
  const containers = containersOf(pod);
  return (
    stringAt(pod, "metadata", "deletionTimestamp") !== undefined ||
    ["Failed", "Succeeded"].includes(stringAt(pod, "status", "phase") ?? "") ||
    (containers.length > 0 && containers.every((container) => at(container, "state", "terminated")))
  );
}

/** A pod that no node has taken has no `Ready` condition, and says why in `PodScheduled`. */
function whyUnready(object: unknown): string | undefined {
  const condition = (type: string): unknown =>
    listAt(object, "status", "conditions").find((entry) => stringAt(entry, "type") === type);
  if (stringAt(condition("Ready"), "status") === "True") return undefined;
  const telling = condition("Ready") ?? condition("PodScheduled");
  return stringAt(telling, "message") || stringAt(telling, "reason") || "no reason given";
}
