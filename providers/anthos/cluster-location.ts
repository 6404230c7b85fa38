import { type Context, type Draft, known, type PrivateState, type State, t } from "terrasmith";
import type { AnthosClient, ClusterLocation } from "./api/client.js";

export const locationSchema = {
  k8s_config_file: t
    .string()
    .optional()
    .check((path) =>
      /\n|^\s*\{/.test(path) ? "must be the path of a kubeconfig, not its content" : undefined,
    )
    .describe("The path of a kubeconfig. By default, the files in `KUBECONFIG`, or else `~/.kube/config`."),
  k8s_context: t
    .string()
    .default("current")
    .describe("The kubeconfig's context. `current` stands for its current context."),
};

type LocationSchema = typeof locationSchema;

export function locationOf(settings: Partial<State<LocationSchema>>): ClusterLocation {
  return { file: settings.k8s_config_file || undefined, context: settings.k8s_context || "current" };
}

export const anotherCluster = "the kubeconfig reaches another cluster";
const reachedKey = "reached_cluster";

/** Tells the coming plan which cluster a refresh found in place of the recorded one. */
export function noteReached(privateState: PrivateState, uid: string | undefined): void {
  privateState.set(reachedKey, uid);
}

interface Planning extends Context {
  readonly plan: Draft<LocationSchema>;
  readonly client: () => Promise<AnthosClient | undefined>;
  readonly privateState: PrivateState;
}

/**
 * The UID of the cluster that an apply would act on, if that can be known yet. A refresh has only the old
 * settings, so new ones are tried here.
 */
export async function plannedCluster(
  context: Planning,
  state: State<LocationSchema>,
  recorded?: string,
): Promise<string | undefined> {
  const { plan, privateState, log } = context;
  if (!known(plan, "k8s_config_file", "k8s_context")) return undefined;
  const [before, after] = [locationOf(state), locationOf(plan)];
  if (before.file === after.file && before.context === after.context) {
    const reached = privateState.get(reachedKey);
    return typeof reached === "string" ? reached : recorded;
  }
  // An earlier step of the apply may yet write the file, or build the cluster.
  const client = await context.client();
  const cluster = await client?.cluster(after, context).catch((error: unknown) => {
    log.info(`The planned cluster cannot be reached yet: ${error}`);
    return undefined;
  });
  return cluster?.uid;
}

export function identityChanged(recorded: string, reached: string): string {
  return (
    `The cluster's identity changed.\nIts kube-system namespace had the UID ${recorded} and now has ${reached}. ` +
    "It was rebuilt, or the kubeconfig points at another cluster."
  );
}

/** For a warning, which has no chain of causes. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause === undefined ? error.message : `${error.message} ${explain(error.cause)}`;
}
