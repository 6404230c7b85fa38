// A registered cluster holds one Membership object, which keeps any other Hub from registering it too.
import type { Context } from "terrasmith";
import { stringAt } from "../../shared/http/json.js";
import type { Cluster } from "../api/cluster.js";
import { ServiceError } from "../api/errors.js";
import type { Hub } from "../api/hub.js";
import { conditionsOf, isTerminating, type Manifest, type ObjectRef } from "../api/objects.js";

const definitionRef: ObjectRef = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  name: "memberships.hub.gke.io",
};
const objectRef: ObjectRef = { apiVersion: "hub.gke.io/v1", kind: "Membership", name: "membership" };

export interface Claim {
  readonly definition: unknown;
  readonly object: unknown;
  /** The membership that the object names, if that is not this one. */
  readonly rival: string | undefined;
}

export async function readClaim(hub: Hub, cluster: Cluster): Promise<Claim> {
  const definition = await cluster.get(definitionRef);
  const object =
    definition === undefined || isTerminating(definition) ? undefined : await cluster.get(objectRef);
  const taken = object !== undefined && (await hub.isOwnedElsewhere(object));
  return {
    definition,
    object,
    rival: taken ? (stringAt(object, "spec", "owner", "id") ?? "another Hub") : undefined,
  };
}

export function refuseRival(hub: Hub, { rival }: Claim): void {
  if (rival === undefined) return;
  throw new Error(
    `The cluster cannot become ${hub.label}, because it belongs to ${rival}.\nUnregister it there first. ` +
      "If that membership no longer exists, run `kubectl delete memberships.hub.gke.io membership`.",
  );
}

/** A rebuilt cluster belongs to nobody. If this one has an owner, the cluster `uid` is probably alive and well. */
export function refuseStranger({ rival }: Claim, uid: string, otherwise: string): void {
  if (rival === undefined) return;
  throw new Error(
    "Nothing was destroyed, because the kubeconfig reaches another cluster.\n" +
      `That one belongs to ${rival}. Point the kubeconfig at the cluster ${uid} again. ${otherwise}`,
  );
}

export async function writeClaim(hub: Hub, cluster: Cluster, claim: Claim, context: Context): Promise<void> {
  const leaving = isTerminating(claim.definition);
  if (leaving) {
    await context.waitFor(`the old CRD ${definitionRef.name} to be deleted`, async ({ notYet }) =>
      isTerminating(await cluster.get(definitionRef)) ? notYet("It is still terminating.") : true,
    );
  }
  for (const manifest of await hub.exclusivityManifest(
    leaving ? undefined : claim.definition,
    claim.object,
  )) {
    if (manifest.kind === definitionRef.kind) await cluster.apply(manifest);
    else await applyOnceServed(cluster, manifest, context);
  }
}

function applyOnceServed(cluster: Cluster, manifest: Manifest, { waitFor }: Context): Promise<unknown> {
  // Discovery can list a kind while its path still answers for no CRD, or for the one before.
  const retryOn = (error: unknown): boolean =>
    error instanceof ServiceError &&
    (error.status === 404 || error.message.includes("definition is terminating"));
  return waitFor(
    `the CRD ${definitionRef.name} to be served`,
    async ({ notYet }) => {
      if (await cluster.serves(manifest)) return cluster.apply(manifest);
      const causes = conditionsOf(await cluster.get(definitionRef)).flatMap(({ holds, message }) =>
        holds ? [] : message,
      );
      return notYet(
        [`The cluster does not serve ${manifest.apiVersion} ${manifest.kind} yet.`, ...causes].join(" "),
      );
    },
    { retryOn },
  );
}

export async function removeClaim(cluster: Cluster, claim: Claim): Promise<void> {
  if (claim.object !== undefined) await cluster.delete(objectRef);
  if (claim.definition !== undefined) await cluster.delete(definitionRef);
}
