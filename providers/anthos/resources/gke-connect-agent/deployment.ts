import type { Context } from "terrasmith";
import { numberAt } from "../../../shared/http/json.js";
import { conditionsOf, isTerminating, type ObjectRef } from "../../api/objects.js";
import type { Site } from "./site.js";

export const deploymentKind = { apiVersion: "apps/v1", kind: "Deployment" };
export const agentSelector = "app=gke-connect-agent";

/** Any version will do, since Google upgrades the agent by itself. */
export async function hasDeployment({ cluster, namespace }: Site): Promise<boolean> {
  return !(await cluster.list({ ...deploymentKind, namespace }, agentSelector)).every(isTerminating);
}

export async function awaitAvailable({ cluster }: Site, ref: ObjectRef, { waitFor }: Context): Promise<void> {
  await waitFor(`Deployment ${ref.name} to be available`, async ({ notYet }) => {
    const live = await cluster.get(ref);
    if (live === undefined) return notYet("It has been deleted.");
    const count = (name: string): number => numberAt(live, "status", name) ?? 0;
    if (count("observedGeneration") < (numberAt(live, "metadata", "generation") ?? 0)) {
      return notYet("The cluster's Deployment controller has not seen it yet.");
    }
    // During a rollout the old pods count too, and the Available condition can hold with no pod at all.
    const available = count("availableReplicas");
    const wanted = Math.max(numberAt(live, "spec", "replicas") ?? 0, count("replicas"), 1);
    if (Math.min(available, count("updatedReplicas")) >= wanted) return true;
    const causes = conditionsOf(live).map(({ message }) => message);
    const advice = `Look at the pods in namespace ${ref.namespace}.`;
    return notYet([`${available} of ${wanted} pods are available.`, ...causes, advice].join(" "));
  });
}
