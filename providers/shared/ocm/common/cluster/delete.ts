import type { DeleteContext } from "terrasmith";
import { startUninstall } from "../../api/clusters.js";
import type { Connection } from "../../api/connection.js";
import { waitUntilGone } from "../waits.js";
import type { ClusterAttributes } from "./attributes.js";

export async function uninstallCluster(
  context: DeleteContext<ClusterAttributes, Connection, "id">,
): Promise<void> {
  const { id, wait = true } = context.state;
  await startUninstall(context, id);
  if (wait) await waitUntilGone(context, id);
}
