import { atLeast, minLength, t } from "terrasmith";
import type { HandlerContext } from "../../shared/ocm/common/waits.js";
import { timeoutOf, waitForReady } from "../common/cluster/waits.js";
import { rhcs } from "../provider.js";

async function wait(context: HandlerContext, { cluster, timeout }: { cluster: string; timeout?: number }) {
  await waitForReady(context, cluster, { timeout: timeoutOf(timeout) });
  return { ready: true };
}

export const clusterWait = rhcs.resource("cluster_wait", {
  description:
    "Waits until a cluster is ready. It is for a cluster whose IAM roles are made from its own attributes, " +
    "so that its own create cannot wait.",
  subcategory: "Clusters",
  schema: {
    cluster: t
      .string()
      .normalize((id) => id.trim())
      .check(minLength(1))
      .describe("Identifier of the cluster. With another, it waits again."),
    timeout: t.integer().optional().local().check(atLeast(1)).describe("Minutes to wait. 120 by default."),
    ready: t.boolean().computed().describe("Whether the wait ended with the cluster ready."),
  },
  create(context) {
    context.checkpoint({ ready: false });
    return wait(context, context.plan);
  },
  update: (context) => wait(context, context.plan),
});
