// A registered cluster holds one Membership object, which keeps any other Hub from registering it too.
import type { Context } from "terrasmith";
import { HttpError, type Infer, shape } from "terrasmith/http";
import type { Cluster } from "../api/cluster.js";
import type { Hub } from "../api/hub.js";
import {
  conditionsOf,
  isTerminating,
  type KubeObject,
  type Manifest,
  type ObjectRef,
  objectMembers,
} from "../api/objects.js";

const definitionRef: ObjectRef = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  name: "memberships.hub.gke.io",
};
const objectRef: ObjectRef = { apiVersion: "hub.gke.io/v1", kind: "Membership", name: "membership" };
const unregisteringAnnotation = "terraform-provider-anthos/unregistering";

const membershipObject = shape.object({
  ...objectMembers,
  owner: shape.string().optional().at("spec", "owner", "id"),
});

/** What a cluster holds of the CRD and its one object. */
export interface Exclusivity {
  readonly definition: KubeObject | undefined;
  readonly object: Infer<typeof membershipObject> | undefined;
  /** The membership that the object names, if that is not this one. */
  readonly otherOwner: string | undefined;
}

async function readObjects(cluster: Cluster): Promise<Omit<Exclusivity, "otherOwner">> {
  const definition = await cluster.get(definitionRef);
  const isServed = definition !== undefined && !isTerminating(definition);
  return { definition, object: isServed ? await cluster.read(objectRef, membershipObject) : undefined };
}

export async function readExclusivity(hub: Hub, cluster: Cluster): Promise<Exclusivity> {
  const { definition, object } = await readObjects(cluster);
  const taken = object !== undefined && (await hub.isOwnedElsewhere(object));
  return {
    definition,
    object,
    otherOwner: taken ? (object.owner ?? "another Hub") : undefined,
  };
}

/** Refuses to register a cluster that another membership has. */
export function assertNoOtherOwner(hub: Hub, { otherOwner }: Exclusivity): void {
  if (otherOwner === undefined) return;
  throw new Error(
    `The cluster cannot become ${hub.label}, because it belongs to ${otherOwner}.\nUnregister it there first: a cluster has one membership at a time. ` +
      "If that membership no longer exists, run `kubectl delete memberships.hub.gke.io membership`.",
  );
}

/**
 * Stops a destroy whose kubeconfig reaches a cluster of another membership: the recorded one is then probably
 * alive and well. A cluster that belongs to nobody passes, as the recorded one rebuilt.
 */
export async function assertSameCluster(
  hub: Hub,
  reached: Cluster,
  recordedUid: string,
  advice: string,
): Promise<void> {
  if (reached.uid === recordedUid) return;
  const { otherOwner } = await readExclusivity(hub, reached);
  if (otherOwner === undefined) return;
  throw new Error(
    "Nothing was destroyed, because the kubeconfig reaches another cluster.\n" +
      `That one belongs to ${otherOwner}. Point the kubeconfig at the cluster ${recordedUid} again. ${advice}`,
  );
}

/** Installs the CRD and the Membership object, as the Hub generates them. */
export async function writeExclusivity(hub: Hub, cluster: Cluster, context: Context): Promise<void> {
  const { definition, object } = await readObjects(cluster);
  const leaving = isTerminating(definition);
  if (leaving) {
    await context.waitFor(`the old CRD ${definitionRef.name} to be deleted`, async ({ notYet }) =>
      isTerminating(await cluster.get(definitionRef)) ? notYet("It is still terminating.") : true,
    );
  }
  for (const manifest of await hub.exclusivityManifest(leaving ? undefined : definition, object)) {
    if (manifest.kind === definitionRef.kind) await cluster.apply(manifest);
    else await applyOnceServed(cluster, manifest, context);
  }
}

function applyOnceServed(cluster: Cluster, manifest: Manifest, { waitFor }: Context): Promise<unknown> {
  // Discovery can list a kind while its path still answers for no CRD, or for the one before.
  const retryOn = (error: unknown): boolean =>
    error instanceof HttpError &&
    (error.status === 404 || error.message.includes("definition is terminating"));
  return waitFor(
    `the CRD ${definitionRef.name} to be served`,
    async ({ notYet }) => {
      if (await cluster.serves(manifest)) return cluster.apply(manifest);
      const causes = conditionsOf(await cluster.get(definitionRef), false);
      return notYet(
        [`The cluster does not serve ${manifest.apiVersion} ${manifest.kind} yet.`, ...causes].join(" "),
      );
    },
    { retryOn },
  );
}

/**
 * Notes on the CRD that the membership is about to be deleted. If the destroy stops after that, the note is
 * all that tells a refresh that there is more to remove.
 */
export async function noteUnregistering(hub: Hub, cluster: Cluster): Promise<void> {
  await cluster.patch(definitionRef, { metadata: { annotations: { [unregisteringAnnotation]: hub.label } } });
}

export async function withdrawUnregistering(cluster: Cluster): Promise<void> {
  await cluster.patch(definitionRef, { metadata: { annotations: { [unregisteringAnnotation]: null } } });
}

export async function isUnregistering(hub: Hub, cluster: Cluster): Promise<boolean> {
  const definition = await cluster.get(definitionRef);
  const noted = definition?.annotations[unregisteringAnnotation];
  return noted === hub.label && !isTerminating(definition);
}

export async function removeExclusivity(cluster: Cluster): Promise<void> {
  await cluster.delete(objectRef);
  await cluster.delete(definitionRef);
}
