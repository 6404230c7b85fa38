import { isTransient } from "../../api/failures.js";
import { knownEndpoints } from "../../common/node/memory.js";
import { isNewCluster } from "../../common/node/new-clusters.js";
import { look } from "../../common/rollout/turn.js";
import type { Work } from "../../common/rollout/work.js";

/** How long a worker waits for a sign of a control plane node: in a cluster that this run makes, and in any other. */
const PATIENCE = { newCluster: 5000, other: 120_000 };

/**
 * Whether a node that has just got its first configuration is worth waiting for. A worker answers only once a control
 * plane node has issued its certificate. Workers that waited for that could fill all of Terraform's slots, so that no
 * control plane node would ever be configured.
 */
export async function mayAnswer(work: Work): Promise<boolean> {
  const { task, access, context } = work;
  if (task.role !== "worker") return true;
  const timeout = isNewCluster(access.credentials.ca) ? PATIENCE.newCluster : PATIENCE.other;
  const isLikely = async (): Promise<unknown> => knownEndpoints(access, undefined).length > 0 || look(work);
  try {
    await context.waitFor("a control plane node", isLikely, {
      timeout,
      maxInterval: 1000,
      retryOn: isTransient,
    });
    return true;
  } catch (error) {
    if (context.signal.aborted) throw error;
    return false;
  }
}
