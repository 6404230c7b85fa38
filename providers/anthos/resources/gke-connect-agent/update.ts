import { messageOf, type UpdateContext } from "terrasmith";
import type { AnthosClient } from "../../api/client.js";
import type { ObjectRef } from "../../api/objects.js";
import { identityChanged, locationOf } from "../../common/cluster-location.js";
import { checkMembership } from "./check-membership.js";
import { install, installKey, prune } from "./install.js";
import { recorded } from "./inventory.js";
import { unfinished } from "./private-state.js";
import { installProblem } from "./refresh.js";
import type { AgentSchema } from "./schema.js";
import { membershipOf, siteOf } from "./site.js";
import { uninstall } from "./uninstall.js";

const manifestSettings = ["version", "is_upgrade", "proxy", "registry", "image_pull_secret_content"] as const;

/**
 * Applies the manifest again, or else only writes the key, and gives the cluster's UID. A new key alone must
 * not undo an upgrade by Google.
 */
export async function updateAgent(context: UpdateContext<AgentSchema, AnthosClient>): Promise<string> {
  const { client, plan, state, changed, privateState } = context;
  const site = siteOf(await client.cluster(locationOf(plan, state.cluster_uid)), plan);
  const { uid } = site.cluster;
  if (plan.cluster_uid !== undefined && plan.cluster_uid !== uid) {
    throw new Error(`${identityChanged(plan.cluster_uid, uid)} Nothing was changed. Plan again.`);
  }
  const hub = client.hub(membershipOf(plan));
  const moved = state.cluster_uid !== undefined && state.cluster_uid !== uid;
  if (state.cluster_uid !== uid) await checkMembership(hub, site.cluster, { moving: moved });

  if (moved || changed(...manifestSettings) || (await installProblem(site, privateState, state.owner_mark))) {
    const before = recorded(privateState);
    await prune(site, await install(hub, site, context, () => state.owner_mark), context);
    if (moved) await leaveOldCluster(context, before);
    unfinished.set(privateState, undefined);
  } else {
    await installKey(site, context);
  }
  return uid;
}

async function leaveOldCluster(
  context: UpdateContext<AgentSchema, AnthosClient>,
  objects: ObjectRef[],
): Promise<void> {
  const { client, state, warn } = context;
  const leftBehind = `If the cluster ${state.cluster_uid} still exists, remove the Connect Agent from it by hand.`;
  try {
    const cluster = await client.cluster(locationOf(state, state.cluster_uid));
    if (cluster.uid === state.cluster_uid)
      await uninstall(siteOf(cluster, state), objects, state.owner_mark, context);
    else warn(leftBehind);
  } catch (error) {
    warn(`${leftBehind} ${messageOf(error)}`);
  }
}
