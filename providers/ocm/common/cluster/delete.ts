import type { DeleteContext } from "terrasmith";
import { startUninstall } from "../../../shared/ocm/api/clusters.js";
import type { Connection } from "../../../shared/ocm/api/connection.js";
import { waitUntilGone } from "../../../shared/ocm/common/waits.js";
import type { ClusterAttributes } from "./attributes.js";

export async function uninstallCluster(
  context: DeleteContext<ClusterAttributes, Connection, "id">,
): Promise<void> {
  const { id, wait = true } = context.state;
  await startUninstall(context, id);
  if (wait) await waitUntilGone(context, id);
}
