import type { UpdateContext } from "terrasmith";
import { patchCluster, requireCluster, setDeleteProtection } from "../../api/clusters.js";
import type { Connection } from "../../api/connection.js";
import { defaultPool, patchMachinePool } from "../../api/machine-pools.js";
import { parseVersion } from "../../api/version.js";
import { waitUntilReady } from "../waits.js";
import type { ClusterAttributes } from "./attributes.js";
import { hasWrittenProperties, mergeProperties, recordOwnership, visibleProperties } from "./properties.js";
import { proxyPatch, reportedProxy } from "./proxy.js";
import { type ReportedCluster, sharedAttributes } from "./read.js";
import { assertResizable, type Size, withCurrentSize } from "./size.js";
import { startUpgrade, waitUntilUpgraded } from "./upgrade.js";
import { recordRequestedVersion } from "./version.js";

type Updated = Pick<ReportedCluster, "state" | "all_properties"> & Partial<ReportedCluster>;

/** `size` is given if it changes. */
export async function updateCluster(
  context: UpdateContext<ClusterAttributes, Connection>,
  size: Size | undefined,
): Promise<Updated> {
  const { config, plan, state, privateState, changed } = context;
  const { id } = state;
  // This comes first and needs no ready cluster, so that a broken one can be made deletable.
  const protection =
    plan.delete_protection === (state.delete_protection ?? false) ? undefined : plan.delete_protection;
  if (protection !== undefined) await setDeleteProtection(context, id, protection);

  const proxy = changed("proxy") ? proxyPatch(plan.proxy, state.proxy) : undefined;
  const version = changed("version") ? plan.version : undefined;
  // Once `properties` leaves the configuration it is planned as unknown, and the written keys are to go.
  const editsProperties = plan.properties ? changed("properties") : hasWrittenProperties(privateState);
  let removedKeys: string[] = [];
  if (size || proxy || version || editsProperties) {
    const before = await waitUntilReady(context, id);
    if (size) await assertResizable(context, id);
    // The upgrade goes first, since only this request shows whether it needs the user's agreement.
    const isUpgrading = version && (await startUpgrade(context, before, { ...plan, version }));
    if (size) await patchMachinePool(context, id, { id: defaultPool, ...size });
    const sources = { all: before.properties, stored: state.properties, configured: config.properties };
    const properties = editsProperties ? mergeProperties(privateState, sources) : undefined;
    if (properties)
      removedKeys = Object.keys(before.properties).filter((key) => !Object.hasOwn(properties, key));
    if (proxy || properties) await patchCluster(context, id, { ...proxy, properties });
    recordOwnership(privateState, config.properties);
    if (isUpgrading && (plan.wait ?? true)) await waitUntilUpgraded(context, id, version);
  }
  recordOwnership(privateState, config.properties);
  if (version) recordRequestedVersion(privateState, version);

  // What was sent is read back, so that a change which OCM ignored is an error. The rest keeps its planned
  // value: if that has moved meanwhile, the next refresh shows it.
  const cluster = await requireCluster(context, id);
  const after = sharedAttributes(size ? await withCurrentSize(context, cluster) : cluster);
  const stayed = Object.keys(after.properties).filter((key) => removedKeys.includes(key));
  if (stayed.length > 0) {
    context.warn(
      `OCM did not remove these properties, and they are no longer managed: ${stayed.join(", ")}.`,
      { path: "properties" },
    );
  }
  const isInGroup = parseVersion(after.version)?.channelGroup === parseVersion(version)?.channelGroup;
  return {
    state: after.state,
    all_properties: after.all_properties,
    properties:
      editsProperties || !plan.properties ? visibleProperties(privateState, after.properties) : undefined,
    compute_nodes: size ? after.compute_nodes : (plan.compute_nodes ?? after.compute_nodes),
    proxy: proxy && reportedProxy(cluster.proxy, plan.proxy),
    version: version && !isInGroup ? after.version : undefined,
    delete_protection:
      protection === undefined
        ? (plan.delete_protection ?? after.delete_protection)
        : after.delete_protection,
  };
}
