// A cluster's compute nodes are its machine pool `worker`, which is where Red Hat's clients read and set their number.
import { ProviderError } from "terrasmith";
import type { Cluster } from "../../api/cluster-model.js";
import type { RequestContext } from "../../api/connection.js";
import { defaultPool, getMachinePool, type MachinePool } from "../../api/machine-pools.js";

export type Size = Pick<MachinePool, "replicas" | "autoscaling">;

const installed = ["ready", "powering_down", "hibernating", "resuming"];

/** Gives the cluster the size of its default pool. Without that pool, the cluster's own figures stand. */
export async function withCurrentSize(context: RequestContext, cluster: Cluster): Promise<Cluster> {
  const pool = installed.includes(cluster.state) && (await getMachinePool(context, cluster.id, defaultPool));
  return pool ? { ...cluster, compute_nodes: pool.replicas, autoscaling: pool.autoscaling } : cluster;
}

export async function assertResizable(context: RequestContext, id: string): Promise<void> {
  if (await getMachinePool(context, id, defaultPool)) return;
  throw new ProviderError(
    `Cluster ${id} cannot be resized, since its machine pool "${defaultPool}" was removed. ` +
      "Scale its other pools through their own resources.",
    { path: "compute_nodes" },
  );
}
