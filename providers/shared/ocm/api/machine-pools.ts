import { path, type Reader, shape } from "terrasmith/http";
import { replicaRange } from "./cluster-json.js";
import type { ReplicaRange } from "./cluster-model.js";
import { removeWithCluster } from "./clusters.js";
import type { RequestContext } from "./connection.js";
import { list } from "./requests.js";
import { id, text, unread } from "./shapes.js";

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

const poolShape: Reader<MachinePool> = shape.object({
  id,
  instance_type: shape.string().optional(),
  replicas: shape.integer().optional(),
  autoscaling: replicaRange,
  labels: shape.map(shape.string()).default({}),
  taints: shape.list(shape.object({ key: text, value: shape.string().optional(), effect: text })).default([]),
});

const poolPath = (cluster: string, id: string): string => path`/clusters/${cluster}/machine_pools/${id}`;

export async function getMachinePool(
  context: RequestContext,
  cluster: string,
  id: string,
): Promise<MachinePool | undefined> {
  return context.client.find(poolPath(cluster, id), { shape: poolShape });
}

export async function listMachinePools(context: RequestContext, cluster: string): Promise<MachinePool[]> {
  return list(context, path`/clusters/${cluster}/machine_pools`, poolShape);
}

/** Whether no other pool can run the cluster's workloads, for which OCM wants two nodes without taints. */
export function isLastPool(
  pools: readonly (Omit<MachinePool, "taints"> & { taints?: readonly object[] })[],
  id: string,
): boolean {
  const able = pools.filter(
    ({ taints, replicas = 0, autoscaling }) =>
      !taints?.length && (autoscaling?.max_replicas ?? replicas) >= 2,
  );
  return pools.some((pool) => pool.id === id) && able.every((pool) => pool.id === id);
}

export async function createMachinePool(
  context: RequestContext,
  cluster: string,
  pool: MachinePool,
): Promise<void> {
  const body = { kind: "MachinePool", ...pool };
  await context.client.post(path`/clusters/${cluster}/machine_pools`, body, {
    ...unread,
    async findCreated() {
      const found = await getMachinePool(context, cluster, pool.id);
      return found && sizeOf(found) === sizeOf(pool) ? found : undefined;
    },
  });
}

function sizeOf({ instance_type, replicas, autoscaling }: MachinePool): string {
  return [instance_type, autoscaling?.min_replicas ?? replicas, autoscaling?.max_replicas].join();
}

export async function patchMachinePool(
  context: RequestContext,
  cluster: string,
  patch: MachinePool,
): Promise<void> {
  await context.client.patch(poolPath(cluster, patch.id), { kind: "MachinePool", ...patch }, unread);
}

export function removeMachinePool(context: RequestContext, cluster: string, id: string): Promise<void> {
  return removeWithCluster(context, cluster, poolPath(cluster, id));
}
