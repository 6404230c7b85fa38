import { AlreadyExistsError, atLeast, minLength, t } from "terrasmith";
import { HttpError, shape } from "terrasmith/http";
import { removeWithCluster } from "../../shared/ocm/api/clusters.js";
import { unread } from "../../shared/ocm/api/shapes.js";
import {
  autoscalerAttributes,
  autoscalerPath,
  maxNodesTotal,
  onlyWritten,
  overlay,
  period,
  warnOfRemoved,
} from "../common/autoscaler.js";
import { awaitCluster } from "../common/children.js";
import { rhcs } from "../provider.js";

const flag = t.boolean().optional();
const range = t
  .object({
    min: t.integer().check(atLeast(0)).describe("The least."),
    max: t.integer().describe("The most."),
  })
  .check(({ min, max }) => (min <= max ? undefined : "must have a max of at least its min"));

const schema = {
  ...autoscalerAttributes,
  balance_similar_node_groups: flag.describe(
    "Keeps pools with the same machine type and labels equal in size.",
  ),
  balancing_ignored_labels: t
    .list(t.string())
    .optional()
    .describe("Labels that do not make pools dissimilar."),
  skip_nodes_with_local_storage: flag.describe("Never removes a node whose pods have local storage."),
  ignore_daemonsets_utilization: flag.describe("Leaves the pods of daemon sets out of a node's utilization."),
  log_verbosity: t.integer().optional().check(atLeast(0)).describe("1 is usual, and 4 is for debugging."),
  resource_limits: t
    .object({
      max_nodes_total: maxNodesTotal,
      cores: range.optional().describe("Cores in the whole cluster."),
      memory: range.optional().describe("GiB of memory in the whole cluster."),
      gpus: t
        .list(
          t.object({
            type: t.string().describe("The type of GPU, such as `nvidia.com/gpu`."),
            range: range.describe("How many of it."),
          }),
        )
        .optional()
        .check(minLength(1))
        .describe("GPUs in the whole cluster."),
    })
    .optional()
    .describe("The bounds within which the cluster is scaled."),
  scale_down: t
    .object({
      enabled: flag.describe("Whether nodes are removed at all."),
      unneeded_time: period.describe("How long a node must be unneeded before it goes."),
      utilization_threshold: t
        .string()
        .optional()
        .check((text) =>
          text.trim() && +text >= 0 && +text <= 1 ? undefined : "must be a number from 0 to 1",
        )
        .equals((a, b) => +a === +b)
        .describe("The share of a node's capacity below which it is unneeded."),
      delay_after_add: period.describe("The pause after a node was added."),
      delay_after_delete: period.describe("The pause after a node was removed."),
      delay_after_failure: period.describe("The pause after a removal failed."),
    })
    .optional()
    .describe("When nodes are removed."),
};

// OCM leaves out a bound of zero.
const zero = shape.integer().default(0);
const json = shape.of(schema, {
  cluster: false,
  "resource_limits.cores.min": zero,
  "resource_limits.memory.min": zero,
  "resource_limits.gpus.range.min": zero,
});

export const clusterAutoscaler = rhcs.resource("cluster_autoscaler", {
  description: "The autoscaler of a classic cluster. Settings that are left out stay as OCM has them.",
  subcategory: "Nodes",
  schema,
  identity: ["cluster"],
  plan: warnOfRemoved,

  async create(context) {
    const { plan, client } = context;
    await awaitCluster(context, plan.cluster);
    const target = autoscalerPath(plan);
    // Any 404 will do here, since the POST that follows cannot harm an autoscaler that is there.
    const find = (): Promise<object | undefined> =>
      client.get(target, { shape: json }).catch((error: unknown) => {
        if (error instanceof HttpError && error.status === 404) return undefined;
        throw error;
      });
    if (await find()) throw new AlreadyExistsError(`Cluster ${plan.cluster} already has an autoscaler.`);
    await client.post(
      target,
      { kind: "ClusterAutoscaler", ...json.write(plan) },
      { ...unread, findCreated: find },
    );
  },
  async read({ client, state, importing }) {
    const found = await client.find(autoscalerPath(state), { shape: json });
    return found && !importing ? json.read(onlyWritten(found, state)) : found;
  },
  async update({ client, plan, state }) {
    // A nested object is replaced whole, so the settings in it that are not managed are sent back.
    const now = await client.get(autoscalerPath(state), { shape: json });
    const body = overlay({ kind: "ClusterAutoscaler", ...now }, json.write(plan), json.write(state));
    return json.read(onlyWritten(await client.patch(autoscalerPath(state), body, { shape: json }), plan));
  },
  delete: (context) => removeWithCluster(context, context.state.cluster, autoscalerPath(context.state)),
});
