import { at, listAt, numberAt, stringAt, stringMapAt } from "../../shared/http/json.js";
import { decodeRange } from "./cluster-json.js";
import type { ReplicaRange } from "./cluster-model.js";
import { removeWithCluster } from "./clusters.js";
import type { RequestContext } from "./connection.js";
import { createOnce, get, idOf, list, path, send } from "./requests.js";

export interface MachinePool {
  id: string;
  instance_type?: string;
  replicas?: number;
  autoscaling?: ReplicaRange;
  labels?: Readonly<Record<string, string>>;
  taints?: readonly { key: string; value?: string; effect: string }[];
}

/** The pool that OCM makes with a cluster, of its compute nodes. */
export const defaultPool = "worker";

const poolPath = (cluster: string, id: string): string => path`/clusters/${cluster}/machine_pools/${id}`;

export async function getMachinePool(
  context: RequestContext,
  cluster: string,
  id: string,
): Promise<MachinePool | undefined> {
  const json = await get(context, poolPath(cluster, id));
  return json === undefined ? undefined : decodePool(json);
}

export async function listMachinePools(context: RequestContext, cluster: string): Promise<MachinePool[]> {
  return (await list(context, path`/clusters/${cluster}/machine_pools`)).map(decodePool);
}

/** Whether no other pool can run the cluster's workloads, for which OCM wants two nodes without taints. */
export function isLastPool(pools: readonly MachinePool[], id: string): boolean {
  const able = pools.filter(
    ({ taints, replicas = 0, autoscaling }) =>
      !taints?.length && (autoscaling?.max_replicas ?? replicas) >= 2,
  );
  return pools.some((pool) => pool.id === id) && able.every((pool) => pool.id === id);
}

function decodePool(json: unknown): MachinePool {
  return {
    id: idOf(json),
    instance_type: stringAt(json, "instance_type"),
    replicas: numberAt(json, "replicas"),
    autoscaling: decodeRange(at(json, "autoscaling")),
    labels: stringMapAt(json, "labels"),
    taints: listAt(json, "taints").map((taint) => ({
      key: stringAt(taint, "key") ?? "",
      value: stringAt(taint, "value"),
      effect: stringAt(taint, "effect") ?? "",
    })),
  };
}

export async function createMachinePool(
  context: RequestContext,
  cluster: string,
  pool: MachinePool,
): Promise<void> {
  const body = { kind: "MachinePool", ...pool };
  await createOnce(
    context,
    () => send(context, { method: "POST", path: path`/clusters/${cluster}/machine_pools`, body }),
    async () => {
      const found = await getMachinePool(context, cluster, pool.id);
      return found && shapeOf(found) === shapeOf(pool) ? found : undefined;
    },
  );
}

function shapeOf({ instance_type, replicas, autoscaling }: MachinePool): string {
  return [instance_type, autoscaling?.min_replicas ?? replicas, autoscaling?.max_replicas].join();
}

export async function patchMachinePool(
  context: RequestContext,
  cluster: string,
  patch: MachinePool,
): Promise<void> {
  await send(context, {
    method: "PATCH",
    path: poolPath(cluster, patch.id),
    body: { kind: "MachinePool", ...patch },
  });
}

export function removeMachinePool(context: RequestContext, cluster: string, id: string): Promise<void> {
  return removeWithCluster(context, cluster, poolPath(cluster, id));
}
