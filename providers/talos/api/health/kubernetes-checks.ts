// The checks of `talosctl health` that need Kubernetes. They pass over the nodes that are not listed.
import { shape } from "terrasmith/http";
import type { Kubernetes } from "../kubernetes/client.js";
import { readProxy } from "../kubernetes/manifests.js";
import { CONTROL_PLANE_APPS, type KubernetesNode, type Pod } from "../kubernetes/objects.js";
import type { NodeReport } from "./node-report.js";
import type { Findings, Problem } from "./problem.js";

/** What Kubernetes holds of the nodes, and of the pods that Talos runs on them. */
export interface KubernetesObjects {
  readonly nodes: readonly KubernetesNode[];
  readonly pods: readonly Pod[];
  /** On how many nodes kube-proxy should run. */
  readonly proxies: number;
  readonly dnsReplicas: number;
}

export async function readKubernetes(kubernetes: Kubernetes): Promise<KubernetesObjects> {
  const nodes = await kubernetes.nodes();
  const pods = await kubernetes.systemPods(...CONTROL_PLANE_APPS, "kube-proxy", "kube-dns");
  const proxy = await readProxy(kubernetes);
  const [dns] = await kubernetes.list(
    "/apis/apps/v1/namespaces/kube-system/deployments",
    shape.object({ replicas: shape.integer().default(0).at("spec", "replicas") }),
    { labelSelector: "k8s-app=kube-dns" },
  );
  return { nodes, pods, proxies: proxy.desired, dnsReplicas: dns?.replicas ?? 0 };
}

type Listed = Pick<NodeReport, "host" | "controlPlane" | "nodename" | "registers" | "withoutCni">;

export function checkKubernetes(listed: readonly Listed[], objects: KubernetesObjects): Findings {
  const hasCni = !listed.some(({ withoutCni }) => withoutCni);
  const hosts = new Map<string, string>();
  const problems = listed.flatMap((report): Problem[] => {
    const { host, nodename, registers } = report;
    // The name comes first: Kubernetes may know a node by another address, or keep a dead one that had it.
    const node = objects.nodes.find(({ name, addresses }) =>
      nodename ? name === nodename : addresses.includes(host),
    );
    if (node) hosts.set(node.name, host);
    const causes = node
      ? checkNode(report, node, objects, hasCni)
      : { registration: registers && `Kubernetes has no node ${nodename ?? "with this address"}` };
    return Object.entries(causes).flatMap(([check, cause]) => (cause ? [{ check, node: host, cause }] : []));
  });
  return {
    problems: [...problems, ...(hasCni ? checkDns(objects, hosts) : [])],
    others: objects.nodes.map(({ name }) => name).filter((name) => !hosts.has(name)),
  };
}

const describeUnready = ({ name, unready }: Pod): string => `pod ${name} is not ready (${unready})`;

/** The cause of each check's failure on one node. */
function checkNode(
  { controlPlane }: Listed,
  node: KubernetesNode,
  { pods, proxies }: KubernetesObjects,
  hasCni: boolean,
): Record<string, string | false | undefined> {
  const podProblem = (app: string, required: boolean): string | false => {
    const here = pods.filter((pod) => pod.app === app && pod.node === node.name);
    const unready = here.find((pod) => pod.unready);
    return unready ? describeUnready(unready) : required && here.length === 0 && "it has no pod yet";
  };
  // A daemon set may leave out some nodes, so a pod is missed only while the set lacks some.
  const lacksProxies = pods.filter(({ app }) => app === "kube-proxy").length < proxies;
  return {
    registration:
      controlPlane && !node.controlPlane && `${node.name} is not labelled as a control plane node`,
    ...Object.fromEntries(controlPlane ? CONTROL_PLANE_APPS.map((app) => [app, podProblem(app, true)]) : []),
    readiness: hasCni && node.unready && `${node.name} is not ready (${node.unready})`,
    "kube-proxy": proxies > 0 && podProblem("kube-proxy", lacksProxies),
    scheduling: node.cordoned && `${node.name} is cordoned`,
  };
}

function checkDns({ pods, dnsReplicas }: KubernetesObjects, hosts: ReadonlyMap<string, string>): Problem[] {
  if (dnsReplicas === 0) return [];
  const check = "CoreDNS";
  const all = pods.filter(({ app }) => app === "kube-dns");
  const unready = all.filter(({ unready, node }) => unready && (node === undefined || hosts.has(node)));
  if (unready.length > 0) {
    return unready.map((pod) => ({ check, node: hosts.get(pod.node ?? ""), cause: describeUnready(pod) }));
  }
  const ready = all.filter((pod) => !pod.unready).length;
  if (ready > 0 && all.length >= dnsReplicas) return [];
  return [{ check, cause: `${ready} of its ${dnsReplicas} pods are ready` }];
}
