import type { Context } from "terrasmith";
import {
  anyObject,
  conditionsOf,
  isTerminating,
  type KubeObject,
  type Manifest,
  manifestOf,
  namespaceRef,
} from "../../api/objects.js";
import { unseenMark } from "../../common/owner-mark.js";
import { projectLabel, type Site } from "./site.js";

/** Kept in the cluster, so that the answer outlives a lost state. */
const createdAnnotation = "terraform-provider-anthos/created";
/** On the namespace, because that is the first object to be applied and the last to be removed. */
const markAnnotation = "terraform-provider-anthos/owner";

export function markOf(namespace: KubeObject | undefined): string | undefined {
  return namespace?.annotations[markAnnotation];
}

/** Nothing can be created in a namespace that is being deleted. Says whether it has held an agent, and is the agent's own. */
export async function awaitNamespace(
  site: Site,
  { waitFor }: Context,
): Promise<{ hadAgent: boolean; own: boolean }> {
  return waitFor(`the old namespace ${site.namespace} to be deleted`, async ({ notYet }) => {
    const live = await site.cluster.get(namespaceRef(site.namespace));
    if (!isTerminating(live))
      return {
        hadAgent: live?.labels[projectLabel] !== undefined,
        own: live === undefined || isOwn(site, live),
      };
    const causes = conditionsOf(live, true);
    return notYet(
      ["It is still terminating.", ...causes, "Remove what holds it up, then apply again."].join(" "),
    );
  });
}

export async function applyNamespace(
  site: Site,
  manifest: Manifest,
  own: boolean,
  mark: string | undefined,
): Promise<void> {
  const metadata = anyObject.read(manifest.object.metadata);
  const annotations = {
    ...anyObject.optional().read(metadata.annotations),
    [createdAnnotation]: String(own),
    [markAnnotation]: mark === unseenMark ? undefined : mark,
  };
  await site.cluster.apply(
    manifestOf(namespaceRef(site.namespace), { ...metadata, annotations }, manifest.object),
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
function isOwn({ namespace, project }: Site, live: KubeObject): boolean {
  const created = live.annotations[createdAnnotation];
  if (created !== undefined) return created === "true";
  return namespace === "gke-connect" && live.labels[projectLabel] === project;
}
