// What is checked before a plan may replace a cluster.
import { type Draft, ProviderError, type Unknown } from "terrasmith";
import {
  installable,
  listCloudProviders,
  listProducts,
  listRegions,
  listVersions,
} from "../../api/catalog.js";
import { findClustersNamed } from "../../api/clusters.js";
import type { RequestContext } from "../../api/connection.js";
import {
  assertMachineType,
  assertNodeCounts,
  assertOffered,
  cannotReplace,
  Replacements,
} from "../replacements.js";
import type { ClusterAttributes } from "./attributes.js";

interface OldCluster {
  readonly id: string;
  readonly name?: string | undefined;
  readonly delete_protection?: boolean | undefined;
}

/** What the two types of cluster say in different ways. */
export interface ClusterKind {
  readonly product: string | Unknown;
  readonly cloud: string | Unknown;
  /** The bounds of autoscaling, by attribute. */
  readonly bounds?: Record<string, unknown>;
  /** An attribute that OCM needs in order to install into the user's AWS account, and that is not set. */
  readonly missing?: string | undefined;
}

type Wanted = Draft<ClusterAttributes>;

export const clusterReplacements = new Replacements<OldCluster, "name">(["name"]);

/** OCM would refuse too, but only after Terraform had destroyed everything that depends on the cluster. */
export function refuseIfProtected({ state }: { state: OldCluster }): void {
  if (!state.delete_protection) return;
  throw new ProviderError(
    `This plan would delete cluster ${state.id}, which is protected. Apply delete_protection = false first. ` +
      "If it is tainted, untaint it; if it is not in the state, import it.",
    { path: "delete_protection" },
  );
}

/** Refuses a replacement for `old` that OCM would not install. Values that are not known yet pass. */
export async function assertInstallable(
  service: RequestContext,
  old: OldCluster,
  config: Wanted,
  kind: ClusterKind,
): Promise<void> {
  const { name, cloud_region, compute_machine_type, version } = config;
  const { product, cloud } = kind;
  const idsOf = (items: { id: string }[]): string[] => items.map(({ id }) => id);
  await assertOffered("product", product, () => listProducts(service));
  await assertOffered("cloud_provider", cloud, () => listCloudProviders(service, {}).then(idsOf));
  if (typeof cloud === "string")
    await assertOffered("cloud_region", cloud_region, () => listRegions(service, cloud));
  await assertMachineType(service, "compute_machine_type", compute_machine_type, cloud);
  await assertOffered("version", version, () => listVersions(service, { search: installable }).then(idsOf));
  assertConsistent(config, kind);

  if (typeof name !== "string" || name === old.name) return;
  const [other] = await findClustersNamed(service, name);
  if (other)
    throw cannotReplace("name", `Cluster ${other.id} already has the name "${name}". Choose another.`);
}

/** OCM's rules across attributes. They are left to OCM for a new cluster, where a refusal costs nothing. */
function assertConsistent(config: Wanted, { bounds, missing }: ClusterKind): void {
  const {
    compute_nodes,
    multi_az,
    host_prefix,
    cloud_region,
    availability_zones,
    proxy,
    aws_subnet_ids = [],
  } = config;
  if (missing) throw cannotReplace(missing, `${missing} is required to install into your own AWS account.`);
  assertNodeCounts({ compute_nodes, ...bounds }, { multiAz: multi_az, fewest: 2 });
  if (typeof host_prefix === "number" && (host_prefix < 23 || host_prefix > 26)) {
    throw cannotReplace("host_prefix", "host_prefix must be from 23 to 26.");
  }
  for (const zone of Array.isArray(availability_zones) ? availability_zones : []) {
    if (typeof zone === "string" && typeof cloud_region === "string" && !zone.startsWith(cloud_region)) {
      throw cannotReplace(
        "availability_zones",
        `availability_zones has "${zone}", which is not in ${cloud_region}.`,
      );
    }
  }
  const usesProxy = typeof proxy === "object" && Object.values(proxy).some(Boolean);
  if (usesProxy && Array.isArray(aws_subnet_ids) && aws_subnet_ids.length === 0) {
    throw cannotReplace("proxy", "proxy also requires aws_subnet_ids.");
  }
}
