import { type CreateContext, type Plan, ProviderError } from "terrasmith";
import type { Hub } from "../../api/hub.js";
import type { Manifest } from "../../api/objects.js";
import { applyOrRecreate } from "./apply.js";
import { awaitAvailable } from "./deployment.js";
import { findObjects, isSameObject, record, recorded } from "./inventory.js";
import { keyDigest, keySecretRef, writeKey } from "./key-secret.js";
import { applyNamespace, awaitNamespace } from "./namespace.js";
import { unfinished, writtenKeyDigest } from "./private-state.js";
import type { AgentSchema } from "./schema.js";
import type { Site } from "./site.js";

/** Writes the configured key to its Secret. */
export async function installKey(
  site: Site,
  { plan, privateState }: CreateContext<AgentSchema>,
): Promise<void> {
  const key = plan.gcp_sa_key ?? plan.gcp_sa_key_wo;
  if (key === undefined) {
    throw new ProviderError("The agent needs gcp_sa_key or gcp_sa_key_wo.", { path: "gcp_sa_key" });
  }
  await writeKey(site, key);
  writtenKeyDigest.set(privateState, keyDigest(key));
}

/** Installs or upgrades. `begin` is called before the first change to the cluster, and gives the owner's mark. */
export async function install(
  hub: Hub,
  site: Site,
  context: CreateContext<AgentSchema>,
  begin: (hadAgent: boolean) => string | undefined,
): Promise<Manifest[]> {
  const { plan, privateState } = context;
  const { hadAgent, own } = await awaitNamespace(site, context);
  const manifests = await fetchManifests(hub, site, plan);
  record(privateState, [...recorded(privateState), ...manifests]);
  unfinished.set(privateState, true);
  const mark = begin(hadAgent);

  const deployments = manifests.filter(({ kind }) => kind === "Deployment");
  for (const manifest of manifests) {
    // The agent's pod cannot start without the key.
    if (manifest === deployments[0]) await installKey(site, context);
    if (manifest.kind === "Namespace" && manifest.name === site.namespace) {
      await applyNamespace(site, manifest, own, mark);
    } else await applyOrRecreate(site.cluster, manifest);
  }
  if (plan.wait_until_available) {
    for (const deployment of deployments) await awaitAvailable(site, deployment, context);
  }
  return manifests;
}

/** Names carry the version, so an upgrade leaves the old release running until this removes it. */
export async function prune(
  site: Site,
  manifests: Manifest[],
  { plan, privateState }: CreateContext<AgentSchema>,
): Promise<void> {
  // A manifest for an upgrade leaves out Secrets that are still needed.
  const kept = [
    ...recorded(privateState).filter(({ kind }) => plan.is_upgrade && kind === "Secret"),
    ...manifests,
  ];
  for (const ref of await findObjects(site, recorded(privateState), "versioned")) {
    if (!kept.some((other) => isSameObject(ref, other))) await site.cluster.delete(ref);
  }
  record(privateState, kept);
}

async function fetchManifests(hub: Hub, site: Site, plan: Plan<AgentSchema>): Promise<Manifest[]> {
  const proxySecret = { ...keySecretRef(site), name: "http-proxy" };
  const all = await hub.agentManifest({
    namespace: site.namespace,
    proxy: plan.proxy,
    version: plan.version,
    // An upgrade's manifest leaves out the Secrets, which a new namespace or cluster does not have yet.
    isUpgrade: plan.is_upgrade && (await site.cluster.get(proxySecret)) !== undefined,
    registry: plan.registry,
    imagePullSecret: plan.image_pull_secret_content,
  });
  if (!all.some(({ kind }) => kind === "Deployment")) {
    throw new Error(`The manifest for ${hub.label} has no Deployment.`);
  }
  const wanted: Manifest[] = [];
  for (const manifest of all) {
    // Kubernetes 1.25 removed this kind.
    const retired = manifest.kind === "PodSecurityPolicy" && !(await site.cluster.serves(manifest));
    if (!retired && !isSameObject(manifest, keySecretRef(site))) wanted.push(manifest);
  }
  return wanted;
}
