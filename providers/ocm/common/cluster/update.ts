import { isDeepStrictEqual } from "node:util";
import type { Config, Plan, PrivateState } from "terrasmith";
import type { ClusterProxy, ReplicaRange } from "../../api/cluster-model.js";
import { patchCluster, requireCluster, setDeleteProtection } from "../../api/clusters.js";
import type { ClusterAttributes } from "./attributes.js";
import { mergeProperties, recordOwnership } from "./properties.js";
import { type ClusterState, observe } from "./read.js";
import { upgrade } from "./upgrade.js";
import { recordRequestedVersion } from "./version.js";
import { type Operation, waitUntilReady } from "./waits.js";

interface UpdateContext extends Operation {
  readonly config: Config<ClusterAttributes>;
  readonly plan: Plan<ClusterAttributes>;
  readonly state: ClusterState;
  readonly privateState: PrivateState;
}

export type Size = { compute: number | undefined } | { autoscale_compute: ReplicaRange };

type Updated = Pick<ClusterState, "state" | "all_properties"> & Partial<ClusterState>;

/** The service clears a field that is sent empty, and keeps one that is left out. */
function proxyFields(proxy: ClusterProxy | undefined): Required<ClusterProxy> {
  const { http_proxy = "", https_proxy = "", no_proxy = "" } = proxy ?? {};
  return { http_proxy, https_proxy, no_proxy };
}

/** `nodes` is the new size, if that changes. */
export async function updateCluster(context: UpdateContext, nodes: Size | undefined): Promise<Updated> {
  const { config, plan, state, privateState } = context;
  const { id } = state;
  // This comes first and needs no ready cluster, so that a broken one can be made deletable.
  if (plan.delete_protection !== undefined && plan.delete_protection !== (state.delete_protection ?? false)) {
    await setDeleteProtection(context, id, plan.delete_protection);
  }

  const proxy = isDeepStrictEqual(proxyFields(plan.proxy), proxyFields(state.proxy))
    ? undefined
    : proxyFields(plan.proxy);
  const version = plan.version === state.version ? undefined : plan.version;
  const editsProperties = !isDeepStrictEqual({ ...plan.properties }, { ...state.properties });
  if (nodes || proxy || version || editsProperties) {
    const before = await waitUntilReady(context, id);
    const sources = { all: before.properties, stored: state.properties, configured: config.properties };
    const properties = editsProperties ? mergeProperties(privateState, sources) : undefined;
    if (nodes || proxy || properties) await patchCluster(context, id, { nodes, proxy, properties });
    recordOwnership(privateState, config.properties);
    if (version) await upgrade(context, before, { ...plan, version });
  }
  recordOwnership(privateState, config.properties);
  if (version) recordRequestedVersion(privateState, version);

  // What was not touched keeps its planned value. If it has moved meanwhile, the next refresh shows that.
  const after = observe(await requireCluster(context, id), plan);
  return {
    state: after.state,
    all_properties: after.all_properties,
    properties: plan.properties ?? after.properties,
    compute_nodes: nodes ? after.compute_nodes : (plan.compute_nodes ?? after.compute_nodes),
    proxy: proxy && after.proxy,
    delete_protection: plan.delete_protection ?? after.delete_protection,
  };
}
