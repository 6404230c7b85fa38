// Installing, recognising and removing the agent. A cluster has room for one, which may be another runtime's.
import { type Context, ProviderError, parseDuration } from "terrasmith";
import type { ClusterSettings } from "../../api/kubernetes/access.js";
import type { AgentCluster, AgentObjects } from "../../api/kubernetes/agent-cluster.js";
import { agentNamespace, type Kind, places } from "../../api/kubernetes/manifests.js";
import type { Agent } from "../../api/runtime.js";

/** A cluster, and what it had of an agent when it was opened. */
export interface Site {
  readonly cluster: AgentCluster;
  readonly objects: AgentObjects;
}

/** The ids that a resource's agent may carry. */
export type OwnIds = readonly (string | undefined)[];

/** `uid` is that of the cluster where the agent was installed, if it is known. */
export async function openSite(settings: ClusterSettings, uid?: string): Promise<Site> {
  const { AgentCluster } = await import("../../api/kubernetes/agent-cluster.js");
  const cluster = await AgentCluster.open(settings);
  // Someone who switches context in kubectl does not mean to give Prodvana another cluster.
  const isNamed = settings.host || settings.config_context || settings.config_context_cluster;
  if (!isNamed && cluster.uid !== (uid ?? cluster.uid)) {
    throw new ProviderError(
      `${cluster.title} is not the one that the agent was installed in.\n` +
        "Switch the kubeconfig's current context back, or set config_context to the cluster that you mean.",
      { path: "config_context" },
    );
  }
  return { cluster, objects: await cluster.objects() };
}

/** The runtime that the agent serves. The origin marked only the Deployment; `""` is for one with no mark. */
export function ownerOf({
  Deployment,
  ClusterRoleBinding,
  ServiceAccount,
  Namespace,
}: AgentObjects): string | undefined {
  if (Deployment) return Deployment.runtimeId ?? "";
  return ClusterRoleBinding?.runtimeId ?? ServiceAccount?.runtimeId ?? Namespace?.runtimeId;
}

export function isOwn(objects: AgentObjects, ids: OwnIds): boolean {
  const owner = ownerOf(objects);
  return owner !== undefined && ids.includes(owner);
}

/** The runtime of an agent that has all its parts. */
export function servedRuntime(objects: AgentObjects): string | undefined {
  return objects.Deployment && objects.ClusterRoleBinding && objects.ServiceAccount && ownerOf(objects);
}

export function assertRoom({ cluster, objects }: Site, ids: OwnIds): void {
  if (!objects.Deployment || isOwn(objects, ids)) return;
  throw new ProviderError(
    `${cluster.title} already runs the agent of ${ownerOf(objects) ? `runtime ${ownerOf(objects)}` : "another runtime"}.\n` +
      `Check which cluster is meant. If that runtime is gone, delete Deployment ${agentNamespace}/${places.Deployment.name}.`,
  );
}

/**
 * The values that the Deployment has for these names. Prodvana adds variables of its own when it upgrades the
 * agent, so others are passed over, and one that it takes from a Secret keeps the value in `known`.
 */
export function installedEnv(
  objects: AgentObjects,
  names: readonly string[],
  known: Readonly<Record<string, string>>,
): Record<string, string> {
  const variables = objects.Deployment?.containers.flatMap(({ env }) => env) ?? [];
  const named = variables.filter(({ name }) => names.includes(name));
  return Object.fromEntries(
    named.map(({ name, value, valueFrom }) => [name, valueFrom ? (known[name] ?? "") : value]),
  );
}

export async function installAgent(
  { cluster, objects }: Site,
  agent: Agent,
  { agent_env = {}, timeout }: { agent_env?: Readonly<Record<string, string>>; timeout: string },
  { waitFor }: Context,
): Promise<void> {
  const isFree = async (): Promise<boolean> => !(await cluster.find("Namespace"))?.deleted;
  if (!objects.Namespace && !(await isFree())) {
    await waitFor(`namespace ${agentNamespace} to finish being deleted`, isFree, {
      timeout: parseDuration(timeout),
    });
  }
  const kinds: Kind[] = ["ServiceAccount", "ClusterRoleBinding", "Deployment"];
  // A namespace that someone else made gets no mark, and so is never deleted.
  if (!objects.Namespace || objects.Namespace.runtimeId) kinds.unshift("Namespace");
  for (const kind of kinds) await cluster.put(kind, agent, agent_env);
}

export async function removeAgent({ cluster, objects }: Site, ids: OwnIds, { warn }: Context): Promise<void> {
  // The Deployment goes after what may have no mark, so that a second attempt still knows whose they are.
  const kinds: Kind[] = ["ClusterRoleBinding", "ServiceAccount", "Deployment", "Namespace"];
  const kept: string[] = [];
  for (const kind of kinds.filter((one) => objects[one])) {
    if (isOwn(objects, ids) && (kind !== "Namespace" || objects.Namespace?.runtimeId))
      await cluster.delete(kind);
    else kept.push(`${kind} ${places[kind].name}`);
  }
  if (kept.length === 0) return;
  warn(
    `${cluster.title} keeps ${kept.join(", ")}.\nNothing shows that this resource made that. Delete it if it is not in use.`,
  );
}
