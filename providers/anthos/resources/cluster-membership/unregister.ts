import { type DeleteContext, messageOf } from "terrasmith";
import { HttpError } from "terrasmith/http";
import type { AnthosClient } from "../../api/client.js";
import type { Cluster } from "../../api/cluster.js";
import type { Hub, Membership } from "../../api/hub.js";
import { identityChanged, locationOf } from "../../common/cluster-location.js";
import {
  assertSameCluster,
  noteUnregistering,
  readExclusivity,
  removeExclusivity,
  withdrawUnregistering,
} from "../../common/exclusivity.js";
import { isTakenOver, keptForNewOwner } from "../../common/owner-mark.js";
import { markOf } from "./mark.js";
import { finish, OperationError, settledMembership } from "./operations.js";
import type { MembershipIdentity, MembershipSchema } from "./schema.js";

type Unregistering = DeleteContext<MembershipSchema, AnthosClient, MembershipIdentity>;

const hubOnly =
  "To remove the membership from the Hub alone, first apply delete_artifacts_on_destroy = false.";
const failedPrecondition = 9;

/**
 * Deletes the membership, and only then the cluster's Membership object and CRD, since the Hub may refuse.
 * With `moving`, the cluster has been succeeded by another, and so may be gone.
 */
export async function unregister(hub: Hub, context: Unregistering, { moving = false } = {}): Promise<void> {
  const { state, warn } = context;
  const hasNewOwner = (found: Membership | undefined): boolean =>
    found !== undefined && found.externalId === state.id && isTakenOver(state.owner_mark, markOf(found));
  if (hasNewOwner(await settledMembership(hub, context))) return warn(keptForNewOwner(hub.label));

  const cluster = await clusterToClean(hub, context, moving);
  if (cluster) await noteUnregistering(hub, cluster);

  // The Hub has no conditional delete, so each removal follows a fresh look.
  const membership = await hub.get();
  if (hasNewOwner(membership)) return warn(keptForNewOwner(hub.label));
  if (membership && membership.externalId !== state.id) {
    warn(`The ${hub.label} is now another cluster's, so it was kept.`);
  } else if (membership) await deleteMembership(hub, cluster, context);

  if (cluster && (await hub.get())?.externalId !== cluster.uid) await removeExclusivity(cluster);
}

/** The recorded cluster, if its Membership object and CRD are to be removed. */
async function clusterToClean(
  hub: Hub,
  context: Unregistering,
  moving: boolean,
): Promise<Cluster | undefined> {
  const { client, state, signal, warn } = context;
  if (state.id === undefined || state.delete_artifacts_on_destroy === false) return undefined;
  const cluster = await client.cluster(locationOf(state, state.id)).catch((cause: unknown) => {
    signal.throwIfAborted();
    if (!moving) throw new Error(`Could not reach the cluster of ${hub.label}.\n${hubOnly}`, { cause });
    warn(
      `If the cluster ${state.id} still exists, delete its Membership object by hand.\n${messageOf(cause)}`,
    );
    return undefined;
  });
  if (!cluster) return undefined;
  await assertSameCluster(hub, cluster, state.id, hubOnly);
  if (cluster.uid !== state.id) {
    warn(`${identityChanged(state.id, cluster.uid)} Nothing was deleted there.`);
    return undefined;
  }
  const { otherOwner } = await readExclusivity(hub, cluster);
  if (otherOwner === undefined) return cluster;
  warn(`The cluster now belongs to ${otherOwner}, so its Membership object was kept.`);
  return undefined;
}

async function deleteMembership(hub: Hub, noted: Cluster | undefined, context: Unregistering): Promise<void> {
  const force = context.state.force_destroy === true;
  try {
    const operation = await hub.delete(force);
    if (operation) await finish(hub, operation, "delete", context);
  } catch (cause) {
    const isHeld =
      (cause instanceof HttpError && cause.explanation?.code === "FAILED_PRECONDITION") ||
      (cause instanceof OperationError && cause.code === failedPrecondition);
    if (isHeld && noted) await withdrawUnregistering(noted);
    if (force || !isHeld) throw cause;
    throw new Error(
      `The cluster is still registered as ${hub.label}.\nIf the membership has subresources, such as bindings ` +
        "to scopes, delete those first, or apply force_destroy = true to have them deleted with it.",
      { cause },
    );
  }
}
