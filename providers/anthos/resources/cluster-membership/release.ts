import type { Hub } from "../../api/hub.js";
import { identityChanged, locationOf } from "../../common/cluster-location.js";
import { readClaim, refuseStranger, removeClaim } from "../../common/exclusivity.js";
import type { Stored } from "./refresh.js";

/** Removes the Membership object and its CRD, if the cluster is `uid` and they are this membership's. */
export async function releaseCluster(hub: Hub, uid: string, context: Stored): Promise<void> {
  const { client, state, warn } = context;
  const hubOnly =
    "To remove the membership from the Hub alone, first apply delete_artifacts_on_destroy = false.";
  const cluster = await client.cluster(locationOf(state), context).catch((cause: unknown) => {
    throw new Error(`Could not reach the cluster of ${hub.label}.\n${hubOnly}`, { cause });
  });
  const claim = await readClaim(hub, cluster);
  if (cluster.uid === uid) {
    if (claim.rival === undefined) await removeClaim(cluster, claim);
    else warn(`The cluster now belongs to ${claim.rival}, so its Membership object was kept.`);
  } else {
    refuseStranger(claim, uid, hubOnly);
    warn(`${identityChanged(uid, cluster.uid)} Nothing was deleted there.`);
  }
}
