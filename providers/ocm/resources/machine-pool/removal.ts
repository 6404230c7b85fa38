// What stands in the way of replacing or destroying a pool.
import { type DeleteContext, type PlanContext, ProviderError } from "terrasmith";
import { getCluster } from "../../../shared/ocm/api/clusters.js";
import type { Connection } from "../../../shared/ocm/api/connection.js";
import { isRefused } from "../../../shared/ocm/api/errors.js";
import { isLastPool, listMachinePools, removeMachinePool } from "../../../shared/ocm/api/machine-pools.js";
import { configuredBounds } from "../../../shared/ocm/common/autoscaling.js";
import { clusterForReplacement } from "../../../shared/ocm/common/child.js";
import {
  assertMachineType,
  assertNodeCounts,
  cannotReplace,
  Replacements,
  withClient,
} from "../../../shared/ocm/common/replacements.js";

import type { schema } from "./schema.js";

export const replacements = new Replacements<
  { cluster: string; name?: string | undefined },
  "cluster" | "name"
>(["cluster", "name"]);

/** Refuses a replacement that OCM would not create, or whose old pool it would not delete. */
export async function checkReplacement(context: PlanContext<typeof schema, Connection>): Promise<void> {
  const service = await withClient(context);
  const old = service && replacements.replacedBy(service, context);
  if (!old) return;
  const { config } = context;
  const cluster = await clusterForReplacement(service, config.cluster);
  await assertMachineType(service, "machine_type", config.machine_type, cluster?.cloud_provider);
  assertNodeCounts(
    { replicas: config.replicas, ...configuredBounds(config) },
    { multiAz: cluster?.multi_az, fewest: 0 },
  );
  if (cluster?.state !== "ready") return;

  const pools = await listMachinePools(service, cluster.id);
  const replaced = cluster.id === old.cluster ? old.name : undefined;
  const taken = pools.find(({ id }) => id === config.name && id !== replaced);
  if (taken) throw cannotReplace("name", `Cluster ${cluster.id} already has a machine pool "${taken.id}".`);
  if (!replaced || !isLastPool(pools, replaced)) return;
  const cause = `OCM keeps machine pool "${replaced}" while no other can run the cluster's workloads.`;
  if (config.name === replaced) throw new ProviderError(`${cause} Add another pool before you replace it.`);
  context.warn(`${cause} Without create_before_destroy it will stay, and only leave the state.`);
}

/** The last pool goes only with its cluster. An error would stop Terraform from ever destroying that. */
export async function deletePool(
  context: DeleteContext<typeof schema, Connection, "cluster" | "id">,
): Promise<void> {
  const { cluster, id } = context.state;
  try {
    await removeMachinePool(context, cluster, id);
  } catch (error) {
    const isReady = isRefused(error) && (await getCluster(context, cluster))?.state === "ready";
    if (!isReady || !isLastPool(await listMachinePools(context, cluster), id)) throw error;
    context.warn(
      `Machine pool "${id}" left the state, but OCM keeps it while no other can run the cluster's workloads.\n` +
        `It goes with the cluster. To manage it again, import "${cluster},${id}".`,
    );
  }
}
