import type { Context } from "terrasmith";
import type { ObjectRef } from "../../api/objects.js";
import { findObjects } from "./inventory.js";
import { keySecretRef, successor } from "./key-secret.js";
import { releaseNamespace } from "./namespace.js";
import type { Site } from "./site.js";

/** The caller has made sure that this is the cluster that the agent was installed into. */
export async function uninstall(site: Site, known: readonly ObjectRef[], { log }: Context): Promise<void> {
  const owner = await successor(site);
  if (owner !== undefined) {
    return log.info(`Namespace ${site.namespace} now holds the agent of ${owner}, which is kept.`);
  }
  for (const ref of await findObjects(site, [keySecretRef(site), ...known], "all")) {
    await site.cluster.delete(ref);
  }
  await releaseNamespace(site);
}
