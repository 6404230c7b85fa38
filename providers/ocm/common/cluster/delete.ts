import { startUninstall } from "../../api/clusters.js";
import { type Operation, waitUntilGone } from "./waits.js";

export async function uninstallCluster(
  context: Operation & { state: { id: string; wait?: boolean } },
): Promise<void> {
  const { id, wait = true } = context.state;
  await startUninstall(context, id);
  if (wait) await waitUntilGone(context, id);
}
