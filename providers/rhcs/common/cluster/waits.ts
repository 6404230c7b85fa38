import { deadEnds, describeState, type HandlerContext, polling } from "../../../shared/ocm/common/waits.js";
import type { RosaCluster } from "../../api/rosa-cluster-json.js";
import { requireRosaCluster } from "../../api/rosa-clusters.js";

/** The milliseconds of an attribute that is in minutes. One that is not positive counts as unset. */
export function timeoutOf(minutes: number | undefined, otherwise = 120): number {
  return (minutes !== undefined && minutes > 0 ? minutes : otherwise) * 60_000;
}

/** Waits until a cluster is ready, also while it waits for its roles. `seen` is told each state on the way. */
export function waitForReady(
  context: HandlerContext,
  id: string,
  { timeout, seen }: { timeout: number; seen?: (state: string) => void },
): Promise<RosaCluster> {
  return context.waitFor(
    `cluster ${id} to be ready`,
    async ({ notYet }) => {
      const cluster = await requireRosaCluster(context, id);
      seen?.(cluster.state);
      const remedy = deadEnds.get(cluster.state);
      if (remedy) throw new Error(`${describeState(cluster)} ${remedy}`);
      return cluster.state === "ready" ? cluster : notYet(describeState(cluster));
    },
    { ...polling, timeout },
  );
}

/** Waits for the first nodes of a hosted cluster, which is ready before it has any. */
export function waitForNodes(context: HandlerContext, id: string, timeout: number): Promise<RosaCluster> {
  return context.waitFor(
    `the nodes of cluster ${id}`,
    async ({ notYet }) => {
      const cluster = await requireRosaCluster(context, id);
      const wanted = cluster.autoscaling?.min_replicas ?? cluster.compute_nodes ?? 0;
      return cluster.current_compute >= wanted
        ? cluster
        : notYet(`${cluster.current_compute} of ${wanted} have joined.`);
    },
    { ...polling, timeout },
  );
}
