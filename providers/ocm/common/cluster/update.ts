import type { UpdateContext } from "terrasmith";
import type { ClusterProxy, ReplicaRange } from "../../api/cluster-model.js";
import { patchCluster, requireCluster, setDeleteProtection } from "../../api/clusters.js";
import type { Connection } from "../../api/connection.js";
import type { ClusterAttributes } from "./attributes.js";
import { hasWrittenProperties, mergeProperties, recordOwnership } from "./properties.js";
import { type ReportedCluster, sharedAttributes } from "./read.js";
import { upgrade } from "./upgrade.js";
import { recordRequestedVersion } from "./version.js";
import { waitUntilReady } from "./waits.js";

export type Size = { compute: number | undefined } | { autoscale_compute: ReplicaRange };

type Updated = Pick<ReportedCluster, "state" | "all_properties"> & Partial<ReportedCluster>;

/** The service clears a field that is sent empty, and keeps one that is left out. */
function proxyFields(proxy: ClusterProxy | undefined): Required<ClusterProxy> {
  const { http_proxy = "", https_proxy = "", no_proxy = "" } = proxy ?? {};
  return { http_proxy, https_proxy, no_proxy };
}

/** `nodes` is the new size, if that changes. */
export async function updateCluster(
  context: UpdateContext<ClusterAttributes, Connection>,
  nodes: Size | undefined,
): Promise<Updated> {
  const { config, plan, state, privateState, changed } = context;
  const { id } = state;
  // This comes first and needs no ready cluster, so that a broken one can be made deletable.
  if (plan.delete_protection !== undefined && plan.delete_protection !== (state.delete_protection ?? false)) {
    await setDeleteProtection(context, id, plan.delete_protection);
  }

  const proxy = changed("proxy") ? proxyFields(plan.proxy) : undefined;
  const version = changed("version") ? plan.version : undefined;
  // Once `properties` leaves the configuration it is planned as unknown, and the written keys are to go.
  const editsProperties = plan.properties ? changed("properties") : hasWrittenProperties(privateState);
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
  const after = sharedAttributes(await requireCluster(context, id));
  return {
    state: after.state,
    all_properties: after.all_properties,
    properties: plan.properties ?? after.properties,
    compute_nodes: nodes ? after.compute_nodes : (plan.compute_nodes ?? after.compute_nodes),
    proxy: proxy && after.proxy,
    delete_protection: plan.delete_protection ?? after.delete_protection,
  };
}
