import { type Draft, known, messageOf, type PlanContext, type State } from "terrasmith";
import type { AnthosClient, ClusterLocation } from "../api/client.js";
import type { Cluster } from "../api/cluster.js";
import { KubeconfigError } from "../api/errors.js";
import { trimmed } from "./names.js";

export const locationSchema = {
  k8s_config_file: trimmed
    .optional()
    .check((path) => (/\n|^\{/.test(path) ? "must be the path of a kubeconfig, not its content" : undefined))
    .describe("The path of a kubeconfig. By default, the files in `KUBECONFIG`, or else `~/.kube/config`."),
  k8s_context: trimmed
    .default("current")
    .describe("The kubeconfig's context. `current` stands for its current context."),
};

type LocationSchema = typeof locationSchema;

export function locationOf(settings: Partial<State<LocationSchema>>, recordedUid?: string): ClusterLocation {
  return {
    file: settings.k8s_config_file || undefined,
    context: settings.k8s_context || "current",
    recordedUid,
  };
}

/** The key under which changes to one cluster wait for each other, since they share its cluster-wide objects. */
export function clusterKey(settings: Partial<State<LocationSchema>>): string {
  return JSON.stringify(locationOf(settings));
}

export const anotherCluster = "the kubeconfig reaches another cluster";

/** Whether an apply might act on another cluster than the recorded one. A refresh has only the old settings. */
export function mayHaveMoved(
  plan: Draft<LocationSchema>,
  state: State<LocationSchema> & { readonly status?: string | undefined },
): boolean {
  if (state.status === anotherCluster || !known(plan, "k8s_config_file", "k8s_context")) return true;
  return clusterKey(state) !== clusterKey(plan);
}

/** The cluster that an apply would act on, unless an earlier step has yet to write the file or build it. */
export async function plannedCluster(
  context: PlanContext<LocationSchema, AnthosClient>,
  recordedUid: string,
): Promise<Cluster | undefined> {
  const { plan, refreshed, log } = context;
  if (!known(plan, "k8s_config_file", "k8s_context")) return undefined;
  const client = await context.client();
  return client?.cluster(locationOf(plan, recordedUid)).catch((error: unknown) => {
    // At apply, the plan may have named the cluster, and Terraform lets no known value become unknown.
    if (!refreshed && !(error instanceof KubeconfigError)) throw error;
    log.info(`The planned cluster cannot be reached yet. ${messageOf(error)}`);
    return undefined;
  });
}

export function identityChanged(recorded: string, reached: string): string {
  return (
    `The cluster's identity changed.\nIts kube-system namespace had the UID ${recorded} and now has ${reached}. ` +
    "It was rebuilt, or the kubeconfig points at another cluster."
  );
}
