// The objects that Talos creates when a cluster is founded, such as kube-proxy's. It never updates them itself.
import { path, shape } from "terrasmith/http";
import { NotYet } from "../failures.js";
import type { NodeClient } from "../node-client.js";
import { kinds, listResources } from "../resources.js";
import type { Kubernetes } from "./client.js";

/** From Talos 1.13, talosctl knows its objects by this. Applying without it would take it off them. */
const INVENTORY = { "config.k8s.io/owning-inventory": "talos-bootstrap-manifests-inventory" };

const head = shape.object({
  apiVersion: shape.string(),
  kind: shape.string(),
  name: shape.string().at("metadata", "name"),
  namespace: shape.string().default("default").at("metadata", "namespace"),
  metadata: shape.map(shape.unknown().optional()),
  annotations: shape.map(shape.string()).default({}).at("metadata", "annotations"),
});

const discovery = shape.object({
  resources: shape.list(
    shape.object({ name: shape.string(), kind: shape.string(), namespaced: shape.boolean() }),
  ),
});

const count = shape.integer().default(0);
const daemonSet = shape.object({
  generation: count.at("metadata", "generation"),
  observed: count.at("status", "observedGeneration"),
  desired: count.at("status", "desiredNumberScheduled"),
  updated: count.at("status", "updatedNumberScheduled"),
});

/** As a control plane node renders them from its configuration, in the order in which they are to be applied. */
export async function readManifests(client: NodeClient): Promise<object[]> {
  const manifests = [...((await listResources(client, kinds.manifests))?.values() ?? [])];
  return manifests.flatMap(({ items }) => items.flatMap(({ object }) => object ?? []));
}

/** Applies one on the server's side, under Talos's own name. */
export async function applyManifest(
  kubernetes: Kubernetes,
  object: object,
  { inventory }: { inventory: boolean },
): Promise<void> {
  const { apiVersion, kind, name, namespace, metadata, annotations } = head.read(object);
  const [group = "", version] = apiVersion.split("/");
  const root = version === undefined ? path`/api/${group}` : path`/apis/${group}/${version}`;
  const served = await kubernetes.send("GET", root, { shape: discovery });
  const resource = served?.resources.find((entry) => entry.kind === kind && !entry.name.includes("/"));
  if (!resource) throw new NotYet(`Kubernetes serves no ${kind} in ${apiVersion}, which ${name} is.`);
  const scope = resource.namespaced ? path`/namespaces/${namespace}` : "";
  const applied = await kubernetes.send("PATCH", root + scope + path`/${resource.name}/${name}`, {
    query: { fieldManager: "talos", force: "true" },
    headers: { "content-type": "application/apply-patch+yaml" },
    body: inventory
      ? { ...object, metadata: { ...metadata, annotations: { ...annotations, ...INVENTORY } } }
      : object,
  });
  if (applied === undefined)
    throw new NotYet(`Kubernetes has no namespace ${namespace} for ${kind} ${name}.`);
}

/** On how many nodes kube-proxy should run, and whether each has its latest pod. */
export async function readProxy(kubernetes: Kubernetes): Promise<{ desired: number; isCurrent: boolean }> {
  const target = "/apis/apps/v1/namespaces/kube-system/daemonsets";
  const [proxy] = await kubernetes.list(target, daemonSet, { labelSelector: "k8s-app=kube-proxy" });
  const { generation = 0, observed = 0, desired = 0, updated = 0 } = proxy ?? {};
  return { desired, isCurrent: observed >= generation && updated >= desired };
}
