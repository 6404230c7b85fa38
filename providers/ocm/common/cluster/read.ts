import type { PrivateState, State } from "terrasmith";
import { type Cluster, isInUse } from "../../api/cluster-model.js";
import { findClustersNamed, getCluster, getDeleteProtection } from "../../api/clusters.js";
import type { Call } from "../../api/requests.js";
import type { ClusterAttributes } from "./attributes.js";
import { recordOwnership, visibleProperties } from "./properties.js";
import { trackVersion } from "./version.js";
import { describeState, type Operation } from "./waits.js";

export type ClusterState = State<ClusterAttributes>;

interface ReadContext extends Operation {
  readonly state: Partial<ClusterState> & { id: string };
  readonly privateState: PrivateState;
}

/** A field that a reply leaves out keeps its `prior` value, since a null would have the cluster replaced. */
export function observe(cluster: Cluster, prior: Partial<ClusterState>): ClusterState {
  const showsAccount = prior.name === undefined || prior.aws_account_id;
  return {
    id: cluster.id,
    state: cluster.state,
    api_url: cluster.api_url,
    console_url: cluster.console_url,
    properties: cluster.properties,
    all_properties: cluster.properties,
    proxy: cluster.proxy ?? (isInUse(prior.proxy) ? undefined : prior.proxy),
    name: cluster.name ?? prior.name ?? "",
    cloud_region: cluster.cloud_region ?? prior.cloud_region ?? "",
    multi_az: cluster.multi_az ?? prior.multi_az ?? false,
    availability_zones: cluster.availability_zones?.slice() ?? prior.availability_zones,
    compute_nodes: cluster.autoscaling ? 0 : (cluster.compute_nodes ?? prior.compute_nodes ?? 0),
    compute_machine_type: cluster.compute_machine_type ?? prior.compute_machine_type ?? "",
    aws_account_id: (showsAccount && cluster.aws_account_id) || prior.aws_account_id,
    aws_subnet_ids: cluster.aws_subnet_ids?.slice() ?? prior.aws_subnet_ids,
    aws_private_link: cluster.aws_private_link ?? prior.aws_private_link,
    machine_cidr: cluster.machine_cidr ?? prior.machine_cidr,
    service_cidr: cluster.service_cidr ?? prior.service_cidr,
    pod_cidr: cluster.pod_cidr ?? prior.pod_cidr,
    host_prefix: cluster.host_prefix ?? prior.host_prefix,
    version: cluster.version ?? prior.version,
    delete_protection: cluster.delete_protection ?? prior.delete_protection ?? false,
  };
}

/** Gives the shared attributes, and the cluster from which a resource takes its own. */
export async function readCluster(context: ReadContext): Promise<[Cluster, ClusterState] | undefined> {
  const { state, privateState } = context;
  const cluster = await getCluster(context, state.id);
  if (!cluster) return undefined;
  // Without the reason: it may quote a write-only key, which a refresh does not have and so cannot mask.
  if (["error", "uninstalling"].includes(cluster.state)) {
    context.warn(describeState({ ...cluster, reason: "" }));
  }

  const isImport = state.name === undefined;
  if (isImport) recordOwnership(privateState, undefined);
  await trackVersion(context, cluster, state.version);
  if (state.delete_protection) cluster.delete_protection ??= await getDeleteProtection(context, state.id);
  const properties = { ...visibleProperties(privateState, cluster.properties, state.properties) };
  return [cluster, { ...observe(cluster, state), properties }];
}

/** After a lost reply the name is all that a user has, so it serves as well as the id. */
export const importByIdOrName = {
  form: "cluster id or name",
  async parse(context: Call & { readonly id: string }): Promise<{ id: string }> {
    const given = context.id.trim();
    if (await getCluster(context, given)) return { id: given };
    const [first, ...others] = (await findClustersNamed(context, given)).map(({ id }) => id);
    if (!first) throw new Error(`No cluster has the id or name "${given}".`);
    if (others.length === 0) return { id: first };
    throw new Error(
      `Several clusters are named "${given}". Import one by its id: ${[first, ...others].join(", ")}.`,
    );
  },
};
