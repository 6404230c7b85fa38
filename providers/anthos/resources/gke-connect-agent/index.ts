import { alsoRequires, exactlyOneOf, Unknown } from "terrasmith";
import {
  clusterKey,
  identityChanged,
  locationOf,
  mayHaveMoved,
  plannedCluster,
} from "../../common/cluster-location.js";
import { assertSameCluster } from "../../common/exclusivity.js";
import { parseImportId } from "../../common/names.js";
import { newOwnerMark } from "../../common/owner-mark.js";
import { anthos } from "../../provider.js";
import { checkMembership } from "./check-membership.js";
import { install, prune } from "./install.js";
import { recorded } from "./inventory.js";
import { unfinished } from "./private-state.js";
import { forgetAdvice, installed, installedClusterUid, noDeployment, refreshAgent } from "./refresh.js";
import { agentSchema } from "./schema.js";
import { type AgentNames, membershipOf, siteOf } from "./site.js";
import { uninstall } from "./uninstall.js";
import { updateAgent } from "./update.js";

const importForm = "project/cluster_name[/namespace]";

function idOf(names: AgentNames): string {
  return `${names.project}/${names.cluster_name}/${names.namespace}`;
}

export const connectAgent = anthos.resource("gke_connect_agent", {
  description: "The Connect Agent in a cluster that is registered with the GKE Hub.",
  schema: agentSchema,
  checks: [
    exactlyOneOf("gcp_sa_key", "gcp_sa_key_wo"),
    alsoRequires("gcp_sa_key_wo_version", "gcp_sa_key_wo"),
  ],
  identity: ["project", "cluster_name", "namespace"],
  lock: clusterKey,
  // The identity does not say which cluster, and an agent that moves to another must leave the old one.
  claim: (agent) => `agent ${agent.namespace} ${clusterKey(agent)}`,
  timeouts: { create: "10m", read: "5m", update: "10m", delete: "10m" },
  import: {
    form: importForm,
    parse({ id }) {
      const [project, cluster_name, namespace = "gke-connect"] = parseImportId(id, importForm, 1);
      return { project, cluster_name, namespace };
    },
  },

  // A new cluster is an update: a replacement would forget the old agent before the Hub could refuse the new one.
  async plan(context) {
    const { plan, state, warn } = context;
    if (!state) return { status: installed };
    // State that has not been refreshed since the MayaraCloud provider wrote it has neither value.
    const status = state.status === undefined ? undefined : installed;
    if (state.cluster_uid === undefined) return { status };
    const uid = mayHaveMoved(plan, state)
      ? (await plannedCluster(context, state.cluster_uid))?.uid
      : state.cluster_uid;
    if (uid !== undefined && uid !== state.cluster_uid) {
      warn(
        `${identityChanged(state.cluster_uid, uid)} Applying installs the Connect Agent there, if its membership agrees.`,
      );
    }
    return { status, cluster_uid: uid ?? Unknown };
  },

  async create(context) {
    const { plan, client, checkpoint, privateState } = context;
    const site = siteOf(await client.cluster(locationOf(plan)), plan);
    const hub = client.hub(membershipOf(plan));
    const learned = { id: idOf(plan), cluster_uid: site.cluster.uid, status: installed };
    await checkMembership(hub, site.cluster);
    const manifests = await install(hub, site, context, (hadAgent) => {
      const owner_mark = newOwnerMark(hadAgent);
      checkpoint({ ...learned, owner_mark });
      return owner_mark;
    });
    await prune(site, manifests, context);
    unfinished.set(privateState, undefined);
    return learned;
  },

  async read(context) {
    const { state, importing } = context;
    const cluster_uid = await installedClusterUid(context);
    if (importing && cluster_uid === undefined) {
      throw new Error(
        `The agent ${idOf(state)} cannot be imported: the Hub has no such membership that names its cluster.\n` +
          "If the membership only lacks an external ID, apply the resource instead, which takes over the agent.",
      );
    }
    const { status, owner_mark } = await refreshAgent(context, cluster_uid);
    if (importing && status === noDeployment) return undefined;
    return { ...state, id: state.id ?? idOf(state), cluster_uid, owner_mark, status };
  },

  update: async (context) => ({ cluster_uid: await updateAgent(context), status: installed }),

  async delete(context) {
    const { state, client, privateState, warn } = context;
    const home = await installedClusterUid(context);
    if (home === undefined) {
      return warn(
        "The Connect Agent was left in place: without its membership, nothing says which cluster it is in.",
      );
    }
    const cluster = await client.cluster(locationOf(state, home)).catch((cause: unknown) => {
      throw new Error(`Could not uninstall the Connect Agent.\n${forgetAdvice}`, { cause });
    });
    if (cluster.uid === home) {
      return uninstall(siteOf(cluster, state), recorded(privateState), state.owner_mark, context);
    }
    await assertSameCluster(client.hub(membershipOf(state)), cluster, home, forgetAdvice);
    return warn(`${identityChanged(home, cluster.uid)} Nothing was deleted there.`);
  },
});
