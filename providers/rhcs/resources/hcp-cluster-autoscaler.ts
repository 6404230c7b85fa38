import { type Plan, t } from "terrasmith";
import { shape } from "terrasmith/http";
import type { RequestContext } from "../../shared/ocm/api/connection.js";
import {
  autoscalerAttributes,
  autoscalerPath,
  maxNodesTotal,
  onlyWritten,
  warnOfRemoved,
} from "../common/autoscaler.js";
import { awaitCluster, leaveWithCluster } from "../common/children.js";
import { rhcs } from "../provider.js";

const schema = {
  ...autoscalerAttributes,
  resource_limits: t
    .object({ max_nodes_total: maxNodesTotal })
    .optional()
    .describe("The bounds within which the cluster is scaled."),
};

const json = shape.of(schema, { cluster: false });

async function send({ client, plan }: RequestContext & { plan: Plan<typeof schema> }) {
  const body = { kind: "ClusterAutoscaler", ...json.write(plan) };
  return json.read(onlyWritten(await client.patch(autoscalerPath(plan), body, { shape: json }), plan));
}

export const hcpClusterAutoscaler = rhcs.resource("hcp_cluster_autoscaler", {
  description:
    "The settings of a hosted cluster's autoscaler. Those that are left out stay as OCM has them, as do all after a destroy.",
  subcategory: "Nodes",
  schema,
  identity: ["cluster"],
  plan: warnOfRemoved,

  async create(context) {
    await awaitCluster(context, context.plan.cluster);
    return send(context);
  },
  async read({ client, state, importing }) {
    const found = await client.find(autoscalerPath(state), { shape: json });
    return found && !importing ? json.read(onlyWritten(found, state)) : found;
  },
  update: send,
  delete: leaveWithCluster("The autoscaler"),
});
