import { messageOf, type ReadContext } from "terrasmith";
import type { AnthosClient } from "../../api/client.js";
import type { Hub, Membership } from "../../api/hub.js";
import { anotherCluster, locationOf } from "../../common/cluster-location.js";
import { isUnregistering, readExclusivity } from "../../common/exclusivity.js";
import { markProblem } from "../../common/owner-mark.js";
import { markOf } from "./mark.js";
import type { MembershipIdentity, MembershipSchema } from "./schema.js";

export const registered = "registered";

/** The Hub has the last word, so a cluster that cannot be reached is only a warning. */
export async function membershipStatus(
  hub: Hub,
  membership: Membership,
  uid: string,
  context: ReadContext<MembershipSchema, AnthosClient, MembershipIdentity>,
): Promise<string> {
  const { client, state, warn, signal } = context;
  const inHub =
    membership.externalId !== uid
      ? "the membership is now another cluster's"
      : membership.state === "CREATING" || membership.state === "DELETING"
        ? `the membership is ${membership.state}`
        : markProblem(state.owner_mark, markOf(membership));
  try {
    const cluster = await client.cluster(locationOf(state, uid));
    if (cluster.uid !== uid) return anotherCluster;
    const { object, otherOwner } = await readExclusivity(hub, cluster);
    if (otherOwner !== undefined) return `the cluster belongs to ${otherOwner}`;
    return inHub ?? (object === undefined ? "the cluster's Membership object is missing" : registered);
  } catch (error) {
    signal.throwIfAborted();
    warn(`The cluster of ${hub.label} was not checked.\n${messageOf(error)}`);
    return inHub ?? registered;
  }
}

/** Whether a destroy stopped between the Hub and the cluster. A cluster that cannot be reached may be gone too. */
export async function isHalfDestroyed(
  hub: Hub,
  context: ReadContext<MembershipSchema, AnthosClient, MembershipIdentity>,
): Promise<boolean> {
  const { client, state, signal, warn } = context;
  if (state.id === undefined || state.delete_artifacts_on_destroy === false) return false;
  try {
    const cluster = await client.cluster(locationOf(state, state.id));
    return cluster.uid === state.id && (await isUnregistering(hub, cluster));
  } catch (error) {
    signal.throwIfAborted();
    warn(`The ${hub.label} is gone, and its cluster was not checked for leftovers.\n${messageOf(error)}`);
    return false;
  }
}
