import type { Context } from "terrasmith";
import { namespaceRef, type ObjectRef } from "../../api/objects.js";
import { isTakenOver, keptForNewOwner } from "../../common/owner-mark.js";
import { findObjects } from "./inventory.js";
import { keySecretRef, successor } from "./key-secret.js";
import { markOf, releaseNamespace } from "./namespace.js";
import type { Site } from "./site.js";

/** Removes the agent, unless it has a new owner. The caller has made sure that this is the agent's cluster. */
export async function uninstall(
  site: Site,
  known: readonly ObjectRef[],
  mark: string | undefined,
  { log, warn }: Context,
): Promise<void> {
  const { cluster, namespace } = site;
  const owner = await successor(site);
  if (owner !== undefined) {
    return log.info(`Namespace ${namespace} now holds the agent of ${owner}, which is kept.`);
  }
  const objects = await findObjects(site, [keySecretRef(site), ...known], "all");
  for (const remove of [...objects.map((ref) => () => cluster.delete(ref)), () => releaseNamespace(site)]) {
    // Each time, because a create under another provider block may begin at any moment.
    if (isTakenOver(mark, markOf(await cluster.get(namespaceRef(namespace))))) {
      return warn(keptForNewOwner(`Connect Agent in namespace ${namespace}`));
    }
    await remove();
  }
}
