import { booleanAt, listAt, stringAt } from "../../shared/http/json.js";
import { decodeCluster, encodeCluster } from "./cluster-json.js";
import type { Cluster, ClusterSpec } from "./cluster-model.js";
import { isRefused, unlessNotFound } from "./errors.js";
import { type Call, createOnce, get, list, path, remove, send } from "./requests.js";

export async function requireCluster(call: Call, id: string): Promise<Cluster> {
  return decodeCluster(await send(call, { method: "GET", path: path`/clusters/${id}` }));
}

export function getCluster(call: Call, id: string): Promise<Cluster | undefined> {
  return unlessNotFound(requireCluster(call, id));
}

export async function listClusters(call: Call, search: string | undefined): Promise<Cluster[]> {
  return (await list(call, "/clusters", { search })).map(decodeCluster);
}

export async function findClustersNamed(call: Call, name: string): Promise<Cluster[]> {
  return (await listClusters(call, named(name))).filter((cluster) => cluster.name === name);
}

export function createCluster(call: Call, spec: ClusterSpec): Promise<Cluster> {
  const start = Date.now();
  return createOnce(
    call,
    async () =>
      decodeCluster(await send(call, { method: "POST", path: "/clusters", body: encodeCluster(spec) })),
    () => findCreatedSince(call, spec.name, start),
  );
}

/** An older cluster of that name is somebody else's: the lost reply was a refusal. */
async function findCreatedSince(call: Call, name: string, start: number): Promise<Cluster | undefined> {
  const request = { method: "GET", path: "/clusters", query: { search: named(name) } } as const;
  const { json, headers } = await call.client.send(call, request);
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

export async function patchCluster(call: Call, id: string, fields: object): Promise<void> {
  await send(call, { method: "PATCH", path: path`/clusters/${id}`, body: { kind: "Cluster", ...fields } });
}

export async function getDeleteProtection(call: Call, id: string): Promise<boolean> {
  return booleanAt(await get(call, path`/clusters/${id}/delete_protection`), "enabled") ?? false;
}

export async function setDeleteProtection(call: Call, id: string, enabled: boolean): Promise<void> {
  await send(call, { method: "PATCH", path: path`/clusters/${id}/delete_protection`, body: { enabled } });
}

/** Deletes a cluster, or something in it. A refusal is no matter if the cluster is already on its way out. */
export async function removeWithCluster(call: Call, cluster: string, target: string): Promise<void> {
  try {
    await remove(call, target);
  } catch (error) {
    if (!isRefused(error)) throw error;
    const now = await getCluster(call, cluster);
    if (now && now.state !== "uninstalling") throw error;
  }
}

export function startUninstall(call: Call, id: string): Promise<void> {
  return removeWithCluster(call, id, path`/clusters/${id}`);
}
