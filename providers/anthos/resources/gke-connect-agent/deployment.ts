import type { Context } from "terrasmith";
import { shape } from "terrasmith/http";
import { isTerminating, type ObjectRef, objectMembers, objectShape } from "../../api/objects.js";
import type { Site } from "./site.js";

export const deploymentKind = { apiVersion: "apps/v1", kind: "Deployment" };
export const agentSelector = "app=gke-connect-agent";

const count = shape.integer().default(0);
const deploymentShape = shape.object({
  ...objectMembers,
  generation: count.at("metadata", "generation"),
  observed: count.at("status", "observedGeneration"),
  asked: count.at("spec", "replicas"),
  running: count.at("status", "replicas"),
  updated: count.at("status", "updatedReplicas"),
  available: count.at("status", "availableReplicas"),
});

/** Any version will do, since Google upgrades the agent by itself. */
export async function hasDeployment({ cluster, namespace }: Site): Promise<boolean> {
  return !(await cluster.list({ ...deploymentKind, namespace }, agentSelector, objectShape)).every(
    isTerminating,
  );
}

export async function awaitAvailable({ cluster }: Site, ref: ObjectRef, { waitFor }: Context): Promise<void> {
  await waitFor(`Deployment ${ref.name} to be available`, async ({ notYet }) => {
    const live = await cluster.read(ref, deploymentShape);
    if (live === undefined) return notYet("It has been deleted.");
    if (live.observed < live.generation) {
      return notYet("The cluster's Deployment controller has not seen it yet.");
    }
    // During a rollout the old pods count too, and the Available condition can hold with no pod at all.
    const { available } = live;
    const wanted = Math.max(live.asked, live.running, 1);
    if (Math.min(available, live.updated) >= wanted) return true;
    const causes = live.conditions.map(({ message }) => message);
    const advice = `Look at the pods in namespace ${ref.namespace}.`;
    return notYet([`${available} of ${wanted} pods are available.`, ...causes, advice].join(" "));
  });
}
