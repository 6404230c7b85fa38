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
import { anthos } from "../../provider.js";
import { membershipStatus, registered } from "./refresh.js";
import { register, settledMembership, unregister } from "./register.js";
import { releaseCluster } from "./release.js";
import { membershipSchema } from "./schema.js";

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
    const { plan, state, warn, replace } = context;
    if (!state) return { status: registered };
    // State that has not been refreshed since the MayaraCloud provider wrote it has no status.
    const status = state.status === undefined ? undefined : registered;
    const cluster = mayHaveMoved(plan, state) ? await plannedCluster(context) : undefined;
    const client = cluster && (await context.client());
    if (!cluster || !client || cluster.uid === state.id) return { status };
    const { uid } = cluster;

    // A replacement unregisters first, so none is planned where registering is bound to fail. An error
    // would block a destroy too, since that plans first; so it is the update that fails.
    const { otherOwner } = await readExclusivity(client.hub(nameOf(state), context), cluster);
    if (otherOwner !== undefined) {
      warn(`${identityChanged(state.id, uid)} That one belongs to ${otherOwner}, so applying will fail.`);
      return { status };
    }
    warn(`${identityChanged(state.id, uid)} Applying unregisters the old cluster and registers this one.`);
    replace("id");
    return { id: uid, status: registered };
  },

  async create(context) {
    const { plan, client, checkpoint } = context;
    const cluster = await client.cluster(locationOf(plan), context);
    const learned = { id: cluster.uid, status: registered };
    await register(client.hub(nameOf(plan), context), cluster, context, () => checkpoint(learned));
    return learned;
  },

  async read(context) {
    const { state, client } = context;
    const hub = client.hub(nameOf(state), context);
    const membership = await hub.get();
    if (!membership) return undefined;
    const id = state.id ?? membership.externalId;
    if (id === undefined) {
      throw new Error(`The ${hub.label} cannot be imported: it has no external ID to name its cluster.`);
    }
    return { ...state, id, status: await membershipStatus(hub, membership, id, context) };
  },

  async update(context) {
    const { plan, state, client } = context;
    const cluster = await client.cluster(locationOf(plan), context);
    const hub = client.hub(nameOf(plan), context);
    if (cluster.uid !== state.id) {
      assertNoOtherOwner(hub, await readExclusivity(hub, cluster));
      throw new Error(`${identityChanged(state.id, cluster.uid)} Nothing was changed. Plan again.`);
    }
    await register(hub, cluster, context);
    return { status: registered };
  },

  async delete(context) {
    const { state, client, warn } = context;
    const hub = client.hub(nameOf(state), context);
    const membership = await settledMembership(hub, context);
    // The cluster goes first: once the membership is gone, a refresh forgets this resource.
    if (state.id !== undefined && state.delete_artifacts_on_destroy !== false) {
      await releaseCluster(hub, state.id, context);
    }
    if (membership === undefined) return;
    if (membership.externalId === state.id) await unregister(hub, context);
    else warn(`The ${hub.label} is now another cluster's, so it was kept.`);
  },
});
