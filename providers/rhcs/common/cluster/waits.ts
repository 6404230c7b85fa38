import { deadEnds, describeState, type HandlerContext, polling } from "../../../shared/ocm/common/waits.js";
import type { RosaCluster } from "../../api/rosa-cluster-json.js";
import { requireRosaCluster } from "../../api/rosa-clusters.js";

/** The milliseconds of an attribute that is in minutes. One that is not positive counts as unset. */
export function timeoutOf(minutes: number | undefined, otherwise = 120): number {
  return (minutes !== undefined && minutes > 0 ? minutes : otherwise) * 60_000;
}

interface Wait {
  readonly timeout: number;
  /** Also waits for the first nodes, since a hosted cluster is ready before it has any. */
  readonly withNodes?: boolean;
  /** Is told each state on the way. */
  readonly seen?: (state: string) => void;
}

/** Waits until a cluster is ready, also while it waits for its roles. */
export function waitForReady(
  context: HandlerContext,
  id: string,
  { timeout, withNodes, seen }: Wait,
): Promise<RosaCluster> {
  return context.waitFor(
    withNodes ? `the nodes of cluster ${id}` : `cluster ${id} to be ready`,
    async ({ notYet }) => {
      const cluster = await requireRosaCluster(context, id);
      const { state, current_compute: joined } = cluster;
      seen?.(state);
      const remedy = deadEnds.get(state);
      if (remedy) throw new Error(`${describeState(cluster)} ${remedy}`);
      if (state !== "ready") return notYet(describeState(cluster));
      const wanted = cluster.autoscaling?.min_replicas ?? cluster.compute_nodes ?? 0;
      return !withNodes || joined >= wanted ? cluster : notYet(`${joined} of ${wanted} have joined.`);
    },
    { ...polling, timeout },
  );
}
