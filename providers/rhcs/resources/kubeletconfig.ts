import { randomBytes } from "node:crypto";
import { AlreadyExistsError, between, t } from "terrasmith";
import { shape } from "terrasmith/http";
import { requireCluster } from "../../shared/ocm/api/clusters.js";
import type { RequestContext } from "../../shared/ocm/api/connection.js";
import { id, text } from "../../shared/ocm/api/shapes.js";
import { type ChildId, Collection } from "../api/collection.js";
import { addChild, awaitCluster, cluster } from "../common/children.js";
import { rhcs } from "../provider.js";

const configs = new Collection(
  "KubeletConfig",
  "kubelet_configs",
  shape.object({ id, name: text, pod_pids_limit: shape.integer() }),
);

const usualMaximum = 16_384;
const chosen = t.string().optional().computed().immutable();

/** The cluster alone will do where it has only one. */
async function parse(context: RequestContext & { readonly id: string }): Promise<ChildId | undefined> {
  const [cluster, key, extra] = context.id.split(",").map((part) => part.trim());
  if (!cluster || extra) return undefined;
  const all = await configs.list(context, cluster);
  const [found, another] = key ? all.filter(({ id, name }) => id === key || name === key) : all;
  if (found && !another) return { cluster, id: found.id };
  const names = all.map(({ id, name }) => name || id).join(", ") || "none";
  throw new Error(`The import ID names no single kubelet config of cluster ${cluster}, which has ${names}.`);
}

export const kubeletConfig = rhcs.resource("kubeletconfig", {
  description:
    "Settings of the kubelet. A classic cluster has one for all nodes; a hosted one has several, which its pools name. " +
    "A change restarts those nodes.",
  subcategory: "Nodes",
  schema: {
    cluster,
    id: chosen.describe("Identifier of the config."),
    name: chosen.describe("Its name, for a pool's `kubelet_configs`."),
    pod_pids_limit: t.integer().check(between(4096, 3_694_303)).describe("The most processes in one pod."),
  },
  identity: ["cluster", "id"],
  import: { form: "cluster[,name]", parse },
  lock: ({ cluster }) => cluster,
  claim: ({ cluster, name }) => (name ? `kubelet config ${cluster}/${name}` : undefined),

  validate({ config: { pod_pids_limit: limit }, warn }) {
    if (typeof limit !== "number" || limit <= usualMaximum) return;
    warn(`A pod_pids_limit above ${usualMaximum} needs Red Hat's agreement.`, { path: "pod_pids_limit" });
  },
  async create(context) {
    const { cluster, id, pod_pids_limit } = context.plan;
    const { hosted } = await requireCluster(context, cluster);
    await awaitCluster(context, cluster);
    const [other] = hosted ? [] : await configs.list(context, cluster);
    if (other) {
      throw new AlreadyExistsError(`Cluster ${cluster} already has its one kubelet config.`, {
        importId: `${cluster},${other.id}`,
      });
    }
    // Among several, only a name tells after a lost reply which one was made.
    const name = context.plan.name || (hosted ? `kubelet-${randomBytes(4).toString("hex")}` : undefined);
    return addChild(context, configs, {
      what: `Kubelet config "${name}"`,
      cluster,
      fields: { id: id || undefined, name, pod_pids_limit },
      isRival: (config) => config.name === name,
    });
  },
  read: (context) => configs.find(context, context.state),
  async update(context) {
    const { state, plan } = context;
    const { pod_pids_limit } = plan;
    // Nodes restart after a PATCH, so none is sent if an earlier run got that far.
    const now = await configs.get(context, state);
    return now.pod_pids_limit === pod_pids_limit ? now : configs.patch(context, state, { pod_pids_limit });
  },
  delete: (context) => configs.remove(context, context.state),
});
