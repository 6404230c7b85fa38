import { type DeleteContext, messageOf, type PrivateState, type ReadContext } from "terrasmith";
import type { AnthosClient } from "../../api/client.js";
import { KubeconfigError } from "../../api/errors.js";
import { isTerminating, namespaceRef } from "../../api/objects.js";
import { anotherCluster, locationOf } from "../../common/cluster-location.js";
import { markProblem, unseenMark } from "../../common/owner-mark.js";
import { hasDeployment } from "./deployment.js";
import { keyDigest, keyProblem } from "./key-secret.js";
import { markOf } from "./namespace.js";
import { unfinished, writtenKeyDigest } from "./private-state.js";
import type { AgentSchema } from "./schema.js";
import { type AgentNames, membershipOf, type Site, siteOf } from "./site.js";

export const installed = "installed";
export const noDeployment = "the Deployment is missing";
export const forgetAdvice = "If the cluster no longer exists, forget the agent with `terraform state rm`.";

/** An imported agent, or one from the MayaraCloud provider, has no UID in state. Its membership knows it. */
export async function installedClusterUid(
  context: DeleteContext<AgentSchema, AnthosClient, keyof AgentNames>,
): Promise<string | undefined> {
  const { client, state } = context;
  if (state.cluster_uid !== undefined) return state.cluster_uid;
  return (await client.hub(membershipOf(state)).get())?.externalId;
}

/** What only applying the manifest again can repair. */
export async function installProblem(
  site: Site,
  privateState: PrivateState,
  mark: string | undefined,
): Promise<string | undefined> {
  if (!(await hasDeployment(site))) return noDeployment;
  const namespace = await site.cluster.get(namespaceRef(site.namespace));
  if (isTerminating(namespace)) return "the namespace is being deleted";
  return unfinished.get(privateState)
    ? "the last apply did not finish"
    : markProblem(mark, markOf(namespace));
}

/** A damaged agent stays in state, so that a destroy still removes what is left of it. */
export async function refreshAgent(
  context: ReadContext<AgentSchema, AnthosClient, keyof AgentNames>,
  home: string | undefined,
): Promise<{ status: string; owner_mark: string | undefined }> {
  const { client, state, importing, privateState, signal, warn } = context;
  const cluster = await client.cluster(locationOf(state, home)).catch((error: unknown) => {
    signal.throwIfAborted();
    if (!(error instanceof KubeconfigError)) {
      throw new Error(
        "Could not check the Connect Agent.\nA refresh uses the last applied k8s_config_file and k8s_context, " +
          `so apply a change of them with -refresh=false. ${forgetAdvice}`,
        { cause: error },
      );
    }
    // Failing would block the very plan that corrects the settings, or that writes the file.
    warn(`The Connect Agent was not checked.\n${messageOf(error)}`);
    return undefined;
  });
  // An import has no k8s_config_file or k8s_context yet, so it may not reach the agent.
  const stored = importing ? unseenMark : state.owner_mark;
  if (!cluster) {
    return {
      status: state.status === anotherCluster ? installed : (state.status ?? installed),
      owner_mark: stored,
    };
  }
  if (home !== undefined && cluster.uid !== home) return { status: anotherCluster, owner_mark: stored };

  const site = siteOf(cluster, state);
  const owner_mark = stored === unseenMark ? markOf(await cluster.get(namespaceRef(site.namespace))) : stored;
  const digest = state.gcp_sa_key ? keyDigest(state.gcp_sa_key) : writtenKeyDigest.get(privateState);
  const problem = (await installProblem(site, privateState, owner_mark)) ?? (await keyProblem(site, digest));
  return { status: problem ?? installed, owner_mark };
}
