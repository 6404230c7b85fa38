import { Unknown } from "terrasmith";
import type { MembershipName } from "../../api/hub.js";
import {
  clusterKey,
  identityChanged,
  locationOf,
  mayHaveMoved,
  plannedCluster,
} from "../../common/cluster-location.js";
import { assertNoOtherOwner, readExclusivity } from "../../common/exclusivity.js";
import { parseImportId } from "../../common/names.js";
import { newOwnerMark } from "../../common/owner-mark.js";
import { anthos } from "../../provider.js";
import { markOf } from "./mark.js";
import { isHalfDestroyed, membershipStatus, registered } from "./refresh.js";
import { register } from "./register.js";
import { membershipSchema } from "./schema.js";
import { unregister } from "./unregister.js";

const importForm = "hub_project_id/cluster_name";

function nameOf(names: { hub_project_id: string; cluster_name: string }): MembershipName {
  return { project: names.hub_project_id, id: names.cluster_name };
}

export const clusterMembership = anthos.resource("cluster_membership", {
  description: "A Kubernetes cluster's registration with the GKE Hub.",
  schema: membershipSchema,
  identity: ["hub_project_id", "cluster_name"],
  lock: clusterKey,
  timeouts: { create: "10m", read: "5m", update: "10m", delete: "10m" },
  import: {
    form: importForm,
    parse({ id }) {
      const [hub_project_id, cluster_name] = parseImportId(id, importForm);
      return { hub_project_id, cluster_name };
    },
  },

  async plan(context) {
    const { plan, state, refreshed, warn, replace } = context;
    if (!state) return { status: registered };
    // State that has not been refreshed since the MayaraCloud provider wrote it has no status.
    const status = state.status === undefined ? undefined : registered;
    if (!mayHaveMoved(plan, state)) return { status };
    const [cluster, client] = [await plannedCluster(context, state.id), await context.client()];
    if (!cluster || !client) {
      warn(
        `The cluster of ${state.cluster_name} is not known yet.\n` +
          `If it proves to be another than ${state.id}, applying unregisters that one and registers it.`,
      );
      return { id: Unknown, status };
    }
    const { uid } = cluster;
    if (uid === state.id) return { status };

    // A replacement unregisters first, so none is planned where registering is bound to fail. An error
    // would block a destroy too, since that plans first; so it is the update that fails.
    const { otherOwner } = await readExclusivity(client.hub(nameOf(state)), cluster);
    if (otherOwner !== undefined) {
      warn(`${identityChanged(state.id, uid)} That one belongs to ${otherOwner}, so applying will fail.`);
      return { status };
    }
    warn(`${identityChanged(state.id, uid)} Applying unregisters the old cluster and registers this one.`);
    // At apply it is too late to ask for a replacement, so there the update makes the move.
    if (refreshed) replace("id");
    return { id: uid, status };
  },

  async create(context) {
    const { plan, client, checkpoint } = context;
    const cluster = await client.cluster(locationOf(plan));
    const learned = { id: cluster.uid, status: registered };
    const marks = { created: newOwnerMark(false), adopted: newOwnerMark(true) };
    const onCreated = (): void => checkpoint({ ...learned, owner_mark: marks.created });
    const hub = client.hub(nameOf(plan));
    return { ...learned, owner_mark: await register(hub, cluster, { marks, onCreated }, context) };
  },

  async read(context) {
    const { state, client, importing } = context;
    const hub = client.hub(nameOf(state));
    const membership = await hub.get();
    if (!membership) {
      const { id } = state;
      return id && (await isHalfDestroyed(hub, context))
        ? { ...state, id, status: "the last destroy did not finish" }
        : undefined;
    }
    const id = state.id ?? membership.externalId;
    if (id === undefined) {
      throw new Error(`The ${hub.label} cannot be imported: it has no external ID to name its cluster.`);
    }
    const owner_mark = importing ? markOf(membership) : state.owner_mark;
    return { ...state, id, owner_mark, status: await membershipStatus(hub, membership, id, context) };
  },

  async update(context) {
    const { plan, state, client, checkpoint } = context;
    const cluster = await client.cluster(locationOf(plan, state.id));
    const hub = client.hub(nameOf(plan));
    const { uid } = cluster;
    if (uid !== state.id) assertNoOtherOwner(hub, await readExclusivity(hub, cluster));
    if (plan.id !== undefined && plan.id !== uid) {
      throw new Error(`${identityChanged(plan.id, uid)} Nothing was changed. Plan again.`);
    }
    if (uid !== state.id) {
      const { force_destroy, delete_artifacts_on_destroy } = plan;
      const old = { ...state, force_destroy, delete_artifacts_on_destroy };
      await unregister(hub, { ...context, state: old }, { moving: true });
    }
    const marks = { created: state.owner_mark, adopted: state.owner_mark };
    await register(hub, cluster, { marks, onCreated: () => checkpoint({ id: uid }) }, context);
    return { id: uid, status: registered };
  },

  delete: (context) => unregister(context.client.hub(nameOf(context.state)), context),
});
