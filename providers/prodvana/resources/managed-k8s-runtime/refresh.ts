import { messageOf, type ReadContext } from "terrasmith";
import type { ProdvanaClient } from "../../api/client.js";
import { inOrderOf } from "../../common/labels.js";
import { refreshedIds } from "../../common/named.js";
import { findRuntime } from "../../common/runtimes.js";
import { installedEnv, isOwn, openSite, type Site, servedRuntime } from "./agent.js";
import type { Schema } from "./schema.js";

type Refresh = ReadContext<Schema, ProdvanaClient, "name">;

/** Reads the runtime, and then its agent. The resource is gone only when both are. */
export async function refresh(context: Refresh) {
  const { state } = context;
  const runtime = await findRuntime("K8S", state.name, context);
  // An import does not know the cluster, which only the next apply stores.
  const site = state.agent_namespace ? await openIfReachable(context) : undefined;
  const stored = { ...state, labels: state.labels ?? [] };

  if (!runtime) {
    const hasAgent = site ? isOwn(site.objects, [state.id, state.linked_id]) : state.agent_namespace;
    const linked_id = state.linked_id ?? state.id;
    return hasAgent ? { ...stored, id: undefined, linked_id, agent_externally_managed: false } : undefined;
  }

  const known = state.agent_env ?? (state.agent_namespace ? {} : runtime.k8s?.env) ?? {};
  const names = Object.keys({ ...known, ...runtime.k8s?.env });
  const isInstalled = site?.objects.Deployment && isOwn(site.objects, [runtime.id]);
  const env = isInstalled ? installedEnv(site.objects, names, known) : known;
  return {
    ...stored,
    ...refreshedIds(state, runtime.id),
    labels: inOrderOf(stored.labels, runtime.labels),
    config_paths: context.importing ? [] : state.config_paths,
    agent_env: Object.keys(env).length > 0 ? env : undefined,
    agent_externally_managed: runtime.k8s?.externallyManaged ?? false,
    agent_runtime_id: site ? servedRuntime(site.objects) : state.agent_runtime_id,
    cluster_uid: state.cluster_uid ?? (isInstalled ? site.cluster.uid : undefined),
  };
}

/** A refresh has only the stored credentials. Failing on stale ones would block the apply that renews them. */
function openIfReachable({ state, signal, warn }: Refresh): Promise<Site | undefined> {
  return openSite(state, state.cluster_uid).catch((error: unknown) => {
    signal.throwIfAborted();
    warn(`The agent of runtime "${state.name}" was not checked.\n${messageOf(error)}`);
    return undefined;
  });
}
