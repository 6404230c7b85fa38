import type { ReadContext, State } from "terrasmith";
import type { Cluster } from "../../api/cluster-model.js";
import { getCluster, getDeleteProtection } from "../../api/clusters.js";
import type { Connection } from "../../api/connection.js";
import { describeState } from "../waits.js";
import type { ClusterAttributes } from "./attributes.js";
import { recordOwnership, visibleProperties } from "./properties.js";
import { reportedProxy } from "./proxy.js";
import { clusterReplacements } from "./replacement.js";
import { withCurrentSize } from "./size.js";
import { trackVersion } from "./version.js";

type ClusterState = State<ClusterAttributes>;

/** The shared attributes as a reply gives them. It may leave out any but these. */
export type ReportedCluster = Partial<Omit<ClusterState, "proxy">> & {
  proxy?: Cluster["proxy"] | null;
} & Pick<ClusterState, "id" | "state" | "api_url" | "console_url" | "properties" | "all_properties">;

export function sharedAttributes(cluster: Cluster): ReportedCluster {
  return {
    ...cluster,
    all_properties: cluster.properties,
    compute_nodes: cluster.autoscaling ? 0 : cluster.compute_nodes,
    availability_zones: cluster.availability_zones?.slice(),
    aws_subnet_ids: cluster.aws_subnet_ids?.slice(),
  };
}

/** Gives the shared attributes, and the cluster from which a resource takes its own. */
export async function readCluster(
  context: ReadContext<ClusterAttributes, Connection, "id">,
): Promise<[Cluster, ReportedCluster] | undefined> {
  const { state, privateState, importing } = context;
  const found = await getCluster(context, state.id);
  if (!found) return undefined;
  const cluster = await withCurrentSize(context, found);
  // Without the reason: it may quote a write-only key, which a refresh does not have and so cannot mask.
  if (["waiting", "error", "uninstalling"].includes(cluster.state)) {
    context.warn(describeState({ ...cluster, reason: "" }));
  }

  if (importing && !state.properties) recordOwnership(privateState, undefined);
  await trackVersion(context, cluster, state.version);
  if (state.delete_protection) cluster.delete_protection ??= await getDeleteProtection(context, state.id);
  clusterReplacements.note(context, cluster);
  const properties = { ...visibleProperties(privateState, cluster.properties, state.properties) };
  // The account is not computed, so showing one that was never configured would plan a change.
  const aws_account_id = importing || state.aws_account_id ? cluster.aws_account_id : undefined;
  const shared = sharedAttributes(cluster);
  // The origin stores no zones unless they are configured, and could not take the state back with them.
  const availability_zones = importing || state.availability_zones ? shared.availability_zones : undefined;
  const proxy = reportedProxy(cluster.proxy, state.proxy);
  return [cluster, { ...shared, proxy, properties, aws_account_id, availability_zones }];
}
