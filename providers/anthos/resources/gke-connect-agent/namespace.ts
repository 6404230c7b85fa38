import type { Context } from "terrasmith";
import { at, recordAt } from "../../../shared/http/json.js";
import { conditionsOf, isTerminating, type Manifest, manifestOf, namespaceRef } from "../../api/objects.js";
import { projectLabel, type Site } from "./site.js";

/** Kept in the cluster, so that the answer outlives a lost state. */
const createdAnnotation = "terraform-provider-anthos/created";

/** Nothing can be created in a namespace that is being deleted. Says whether the namespace is the agent's own. */
export async function awaitNamespace(site: Site, { waitFor }: Context): Promise<{ own: boolean }> {
  return waitFor(`the old namespace ${site.namespace} to be deleted`, async ({ notYet }) => {
    const live = await site.cluster.get(namespaceRef(site.namespace));
    if (!isTerminating(live)) return { own: live === undefined || isOwn(site, live) };
    const causes = conditionsOf(live).flatMap(({ holds, message }) => (holds ? message : []));
    return notYet(
      ["It is still terminating.", ...causes, "Remove what holds it up, then apply again."].join(" "),
    );
  });
}

export async function applyNamespace(site: Site, manifest: Manifest, own: boolean): Promise<void> {
  const metadata = recordAt(manifest.object, "metadata");
  const annotations = { ...recordAt(metadata, "annotations"), [createdAnnotation]: String(own) };
  await site.cluster.apply(
    manifestOf(namespaceRef(site.namespace), { ...metadata, annotations }, recordAt(manifest.object)),
  );
}

/** Deletes the agent's own namespace. From any other it takes back only its labels. */
export async function releaseNamespace(site: Site): Promise<void> {
  const ref = namespaceRef(site.namespace);
  const live = await site.cluster.get(ref);
  if (live === undefined || isTerminating(live)) return;
  if (isOwn(site, live)) await site.cluster.delete(ref);
  else await site.cluster.apply(manifestOf(ref, {}));
}

/** Other installers label even a namespace that they did not create, so only Google's default is trusted. */
function isOwn({ namespace, project }: Site, live: unknown): boolean {
  const created = at(live, "metadata", "annotations", createdAnnotation);
  if (created !== undefined) return created === "true";
  return namespace === "gke-connect" && at(live, "metadata", "labels", projectLabel) === project;
}
