import { booleanAt, listAt, stringAt } from "../../shared/http/json.js";
import { decodeCluster, encodeCluster } from "./cluster-json.js";
import type { Cluster, ClusterSpec } from "./cluster-model.js";
import type { RequestContext } from "./connection.js";
import { isRefused, unlessNotFound } from "./errors.js";
import { createOnce, get, list, path, remove, send } from "./requests.js";

export async function requireCluster(context: RequestContext, id: string): Promise<Cluster> {
  return decodeCluster(await send(context, { method: "GET", path: path`/clusters/${id}` }));
}

export function getCluster(context: RequestContext, id: string): Promise<Cluster | undefined> {
  return unlessNotFound(requireCluster(context, id));
}

export async function listClusters(context: RequestContext, search: string | undefined): Promise<Cluster[]> {
  return (await list(context, "/clusters", { search })).map(decodeCluster);
}

export async function findClustersNamed(context: RequestContext, name: string): Promise<Cluster[]> {
  return (await listClusters(context, named(name))).filter((cluster) => cluster.name === name);
}

/** Gives the id of the cluster that has this id or, failing that, this name. */
export async function resolveCluster(context: RequestContext, idOrName: string): Promise<string> {
  if (await getCluster(context, idOrName)) return idOrName;
  const ids = (await findClustersNamed(context, idOrName)).map(({ id }) => id);
  const [first, another] = ids;
  if (!first) throw new Error(`No cluster has the id or name "${idOrName}".`);
  if (another)
    throw new Error(`Several clusters are named "${idOrName}". Give the id of one: ${ids.join(", ")}.`);
  return first;
}

export function createCluster(context: RequestContext, spec: ClusterSpec): Promise<Cluster> {
  const start = Date.now();
  return createOnce(
    context,
    async () =>
      decodeCluster(await send(context, { method: "POST", path: "/clusters", body: encodeCluster(spec) })),
    () => findCreatedSince(context, spec.name, start),
  );
}

/** An older cluster of that name is somebody else's: the lost reply was a refusal. */
async function findCreatedSince(
  context: RequestContext,
  name: string,
  start: number,
): Promise<Cluster | undefined> {
  const request = { method: "GET", path: "/clusters", query: { search: named(name) } } as const;
  const { json, headers } = await context.client.send(context, request);
  // The age is taken on the service's clock, which tells whole seconds and may differ from this one.
  const earliest = (Date.parse(headers.date ?? "") || Date.now()) - (Date.now() - start) - 1000;
  const [created, another] = listAt(json, "items").filter(
    (item) =>
      stringAt(item, "name") === name && Date.parse(stringAt(item, "creation_timestamp") ?? "") >= earliest,
  );
  return created && !another ? decodeCluster(created) : undefined;
}

function named(name: string): string {
  return `name = '${name.replaceAll("'", "''")}'`;
}

export async function patchCluster(context: RequestContext, id: string, fields: object): Promise<void> {
  await send(context, { method: "PATCH", path: path`/clusters/${id}`, body: { kind: "Cluster", ...fields } });
}

export async function getDeleteProtection(context: RequestContext, id: string): Promise<boolean> {
  return booleanAt(await get(context, path`/clusters/${id}/delete_protection`), "enabled") ?? false;
}

export async function setDeleteProtection(
  context: RequestContext,
  id: string,
  enabled: boolean,
): Promise<void> {
  await send(context, { method: "PATCH", path: path`/clusters/${id}/delete_protection`, body: { enabled } });
}

/** Deletes a cluster, or something in it. A refusal is no matter if the cluster is already on its way out. */
export async function removeWithCluster(
  context: RequestContext,
  cluster: string,
  target: string,
): Promise<void> {
  try {
    await remove(context, target);
  } catch (error) {
    if (!isRefused(error)) throw error;
    const now = await getCluster(context, cluster);
    if (now && now.state !== "uninstalling") throw error;
  }
}

export function startUninstall(context: RequestContext, id: string): Promise<void> {
  return removeWithCluster(context, id, path`/clusters/${id}`);
}
