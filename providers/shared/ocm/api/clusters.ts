import { HttpError, path, type RequestOptions, type Shape, shape } from "terrasmith/http";
import { clusterShape, encodeCluster } from "./cluster-json.js";
import type { Cluster, ClusterSpec } from "./cluster-model.js";
import type { RequestContext } from "./connection.js";
import { isRefused } from "./errors.js";
import { list, quoted } from "./requests.js";
import { unread } from "./shapes.js";

export async function requireCluster({ client }: RequestContext, id: string): Promise<Cluster> {
  return client.get(path`/clusters/${id}`, { shape: clusterShape });
}

export async function getCluster({ client }: RequestContext, id: string): Promise<Cluster | undefined> {
  return client.find(path`/clusters/${id}`, { shape: clusterShape });
}

/** As `getCluster`, once OCM has accepted its DELETE. A 404 that holds the cluster's record is no gateway's either. */
export function getUninstalling(context: RequestContext, id: string): Promise<Cluster | undefined> {
  return getCluster(context, id).catch((error: unknown) => {
    const json = error instanceof HttpError && error.status === 404 && error.reply?.json;
    if (json instanceof Object && "id" in json && json.id === id) return undefined;
    throw error;
  });
}

export function listClusters(context: RequestContext, search: string | undefined): Promise<Cluster[]> {
  return list(context, "/clusters", clusterShape, { search });
}

export async function findClustersNamed(context: RequestContext, name: string): Promise<Cluster[]> {
  return (await listClusters(context, named(name))).filter((cluster) => cluster.name === name);
}

const uuid = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** Gives the id of the cluster that has this id or, failing that, this name. The console shows an external id, which also serves. */
export async function resolveCluster(context: RequestContext, idOrName: string): Promise<string> {
  if (await getCluster(context, idOrName)) return idOrName;
  const found = uuid.test(idOrName)
    ? await listClusters(context, `external_id = ${quoted(idOrName.toLowerCase())}`)
    : await findClustersNamed(context, idOrName);
  const ids = found.map(({ id }) => id);
  const [first, another] = ids;
  if (!first) throw new Error(`No cluster has the id or name "${idOrName}".`);
  if (another)
    throw new Error(`Several clusters are named "${idOrName}". Give the id of one: ${ids.join(", ")}.`);
  return first;
}

export function createCluster(context: RequestContext, spec: ClusterSpec): Promise<Cluster> {
  return postCluster(context, spec.name, encodeCluster(spec), clusterShape);
}

/** Creates a cluster, and finds it by its name if the reply is lost. */
export function postCluster<T extends Cluster>(
  context: RequestContext,
  name: string,
  body: object,
  reply: Shape<T>,
): Promise<T> {
  const start = Date.now();
  return context.client.post("/clusters", body, {
    shape: reply,
    findCreated: () => findCreatedSince(context, name, start, reply),
  });
}

/** An older cluster of that name is somebody else's: the lost reply was a refusal. */
async function findCreatedSince<T extends Cluster>(
  context: RequestContext,
  name: string,
  start: number,
  item: Shape<T>,
): Promise<T | undefined> {
  const { json, headers } = await context.client.request("GET", "/clusters", {
    query: { search: named(name) },
    shape: shape.object({ items: shape.list(item).default([]) }),
  });
  // The age is taken on the service's clock, which tells whole seconds and may differ from this one.
  const earliest = (Date.parse(headers.date ?? "") || Date.now()) - (Date.now() - start) - 1000;
  const [created, another] = json.items.filter(
    (cluster) => cluster.name === name && Date.parse(cluster.created ?? "") >= earliest,
  );
  return another ? undefined : created;
}

function named(name: string): string {
  return `name = ${quoted(name)}`;
}

export async function patchCluster(context: RequestContext, id: string, fields: object): Promise<void> {
  await context.client.patch(path`/clusters/${id}`, { kind: "Cluster", ...fields }, unread);
}

export async function getDeleteProtection(context: RequestContext, id: string): Promise<boolean> {
  const protection = shape.object({ enabled: shape.boolean().optional() });
  const found = await context.client.find(path`/clusters/${id}/delete_protection`, { shape: protection });
  return found?.enabled ?? false;
}

export async function setDeleteProtection(
  context: RequestContext,
  id: string,
  enabled: boolean,
  options: Pick<RequestOptions, "retry"> = {},
): Promise<void> {
  await context.client.patch(path`/clusters/${id}/delete_protection`, { enabled }, { ...unread, ...options });
}

/** Deletes a cluster, or something in it. A refusal is no matter if the cluster is already on its way out. */
export async function removeWithCluster(
  context: RequestContext,
  cluster: string,
  target: string,
): Promise<void> {
  try {
    await context.client.delete(target, unread);
  } catch (error) {
    if (!isRefused(error)) throw error;
    const now = await getCluster(context, cluster);
    if (now && now.state !== "uninstalling") throw error;
  }
}

export function startUninstall(context: RequestContext, id: string): Promise<void> {
  return removeWithCluster(context, id, path`/clusters/${id}`);
}
