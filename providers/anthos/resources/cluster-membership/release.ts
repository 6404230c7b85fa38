import type { DeleteContext } from "terrasmith";
import type { AnthosClient } from "../../api/client.js";
import type { Hub } from "../../api/hub.js";
import { identityChanged, locationOf } from "../../common/cluster-location.js";
import { assertSameCluster, readExclusivity, removeExclusivity } from "../../common/exclusivity.js";
import type { MembershipIdentity, MembershipSchema } from "./schema.js";

/** Removes the Membership object and its CRD, if the cluster is `uid` and they are this membership's. */
export async function releaseCluster(
  hub: Hub,
  uid: string,
  context: DeleteContext<MembershipSchema, AnthosClient, MembershipIdentity>,
): Promise<void> {
  const { client, state, warn } = context;
  const hubOnly =
    "To remove the membership from the Hub alone, first apply delete_artifacts_on_destroy = false.";
  const cluster = await client.cluster(locationOf(state), context).catch((cause: unknown) => {
    throw new Error(`Could not reach the cluster of ${hub.label}.\n${hubOnly}`, { cause });
  });
  await assertSameCluster(hub, cluster, uid, hubOnly);
  if (cluster.uid !== uid) return warn(`${identityChanged(uid, cluster.uid)} Nothing was deleted there.`);
  const exclusivity = await readExclusivity(hub, cluster);
  if (exclusivity.otherOwner === undefined) await removeExclusivity(cluster, exclusivity);
  else warn(`The cluster now belongs to ${exclusivity.otherOwner}, so its Membership object was kept.`);
}
