import type { State } from "terrasmith";
import { messageOf } from "terrasmith";
import type { AnthosClient } from "../../api/client.js";
import type { ObjectRef } from "../../api/objects.js";
import { identityChanged, locationOf } from "../../common/cluster-location.js";
import { checkMembership } from "./check-membership.js";
import { type Installing, install, installKey, prune, unfinishedKey } from "./install.js";
import { recorded } from "./inventory.js";
import { installProblem } from "./refresh.js";
import type { AgentSchema } from "./schema.js";
import { membershipOf, siteOf } from "./site.js";
import { uninstall } from "./uninstall.js";

interface Updating extends Installing {
  readonly client: AnthosClient;
  readonly state: State<AgentSchema>;
}

const manifestSettings = ["version", "is_upgrade", "proxy", "registry", "image_pull_secret_content"] as const;

/** Does the least that will do: a new key alone must not undo an upgrade by Google. Gives the cluster's UID. */
export async function updateAgent(context: Updating): Promise<string> {
  const { client, plan, state, privateState } = context;
  const site = siteOf(await client.cluster(locationOf(plan), context), plan);
  const { uid } = site.cluster;
  if (plan.cluster_uid !== undefined && plan.cluster_uid !== uid) {
    throw new Error(`${identityChanged(plan.cluster_uid, uid)} Nothing was changed. Plan again.`);
  }
  const hub = client.hub(membershipOf(plan), context);
  const moved = state.cluster_uid !== undefined && state.cluster_uid !== uid;
  if (state.cluster_uid !== uid) await checkMembership(hub, site.cluster, { moving: moved });
  const edited = manifestSettings.some((name) => (plan[name] || undefined) !== (state[name] || undefined));

  if (moved || edited || (await installProblem(site, privateState))) {
    const before = recorded(privateState);
    await prune(site, await install(hub, site, context), context);
    if (moved) await leaveOldCluster(context, before);
    privateState.set(unfinishedKey, undefined);
  } else {
    await installKey(site, context);
  }
  return uid;
}

async function leaveOldCluster(context: Updating, objects: ObjectRef[]): Promise<void> {
  const { client, state, warn } = context;
  const leftBehind = `If the cluster ${state.cluster_uid} still exists, remove the Connect Agent from it by hand.`;
  try {
    const cluster = await client.cluster(locationOf(state), context);
    if (cluster.uid === state.cluster_uid) await uninstall(siteOf(cluster, state), objects, context);
    else warn(leftBehind);
  } catch (error) {
    warn(`${leftBehind} ${messageOf(error)}`);
  }
}
