import { getCluster, getDeleteProtection, startUninstall } from "../../../shared/ocm/api/clusters.js";
import { refuseIfProtected } from "../../../shared/ocm/common/cluster/replacement.js";
import { type HandlerContext, waitUntilGone } from "../../../shared/ocm/common/waits.js";
import type { Values } from "./values.js";
import { timeoutOf } from "./waits.js";

/** Uninstalls a cluster. By default it waits, since the uninstall needs IAM roles that Terraform would destroy next. */
export async function deleteCluster(
  context: HandlerContext & { readonly state: Values & { readonly id: string } },
): Promise<void> {
  const { id, disable_waiting_in_destroy, destroy_timeout } = context.state;
  // Protection may have been switched on since the plan. A cluster is not deleted while that cannot be told.
  const delete_protection = await getDeleteProtection(context, id).catch(async (error: unknown) => {
    const cluster = await getCluster(context, id);
    if (cluster && cluster.delete_protection === undefined) throw error;
    return cluster?.delete_protection;
  });
  refuseIfProtected({ state: { id, delete_protection } });
  await startUninstall(context, id);
  if (!disable_waiting_in_destroy) await waitUntilGone(context, id, timeoutOf(destroy_timeout));
}
