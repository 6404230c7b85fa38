// What the resources inside a cluster have in common.

import { matches, t } from "terrasmith";
import type { Cluster } from "../api/cluster-model.js";
import { getCluster } from "../api/clusters.js";
import type { RequestContext } from "../api/connection.js";
import { cannotReplace } from "./replacements.js";
import { deadEnds, describeState } from "./waits.js";

export const clusterId = t
  .string()
  .check(matches(/^[\w-]+$/, "the id of a cluster, which has only letters, digits and hyphens"))
  .describe("Identifier of the cluster.");

/** Creation includes the wait for the cluster to be ready. */
export const childTimeouts = { create: "2h", read: "5m", delete: "10m" };

/** The cluster that a replacement is to be made in, if its id is known. One that does not exist is refused. */
export async function clusterForReplacement(
  service: RequestContext,
  id: unknown,
): Promise<Cluster | undefined> {
  if (typeof id !== "string") return undefined;
  const cluster = await getCluster(service, id);
  if (!cluster) throw cannotReplace("cluster", `No cluster has the id "${id}".`);
  if (!deadEnds.has(cluster.state)) return cluster;
  throw cannotReplace(
    "cluster",
    `${describeState({ ...cluster, reason: "" })} ${deadEnds.get(cluster.state)}`,
  );
}
