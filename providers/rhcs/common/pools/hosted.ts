// What the resource and the data source of a hosted cluster's pools share.
import { between, maxLength, oneOf, t } from "terrasmith";
import type { Cluster } from "../../../shared/ocm/api/cluster-model.js";
import { type NodePool, nodePools } from "../../api/pools.js";
import { ownTags, poolFields } from "./attributes.js";
import { Pools } from "./lifecycle.js";

/** A hosted cluster needs two nodes without taints, in any of its pools. */
function isLast(pools: readonly NodePool[], id: string): boolean {
  const others = pools.filter((pool) => pool.id !== id && pool.taints.length === 0);
  const nodes = others.reduce(
    (sum, { replicas = 0, autoscaling }) => sum + (autoscaling?.max_replicas ?? replicas),
    0,
  );
  return pools.some((pool) => pool.id === id) && nodes < 2;
}

export const hostedPools = new Pools(nodePools, /^workers?(-\d+)?$/, isLast);

const chosen = t.string().optional().computed().nullable().immutable().keepIfOmitted();

/** Without what says who sets them, where that differs between the resource and the data source. */
export const hostedFields = {
  autoscaling: t
    .object({
      enabled: poolFields.autoscales,
      min_replicas: poolFields.minReplicas.optional().keepIfOmitted(),
      max_replicas: poolFields.maxReplicas.optional().keepIfOmitted(),
    })
    .describe("Whether and how far the pool scales itself."),
  aws_node_pool: t
    .object({
      instance_type: poolFields.machineType.immutable().keepIfOmitted(),
      instance_profile: t
        .string()
        .computed()
        .nullable()
        .stable()
        .keepIfOmitted()
        .describe("The nodes' instance profile."),
      tags: poolFields.tags.optional().immutable().keepIfOmitted(),
      additional_security_group_ids: poolFields.securityGroups
        .optional()
        .immutable()
        .keepIfOmitted()
        .check(maxLength(10)),
      ec2_metadata_http_tokens: chosen
        .check(oneOf(["optional", "required"]))
        .describe("`required` allows only IMDSv2. A new pool has `optional` otherwise."),
      disk_size: poolFields.diskSize
        .optional()
        .computed()
        .nullable()
        .immutable()
        .keepIfOmitted()
        .check(between(75, 16_384)),
      capacity_reservation_id: t
        .string()
        .optional()
        .immutable()
        .keepIfOmitted()
        .describe("An EC2 capacity reservation."),
      capacity_reservation_preference: chosen
        .check(oneOf(["none", "open", "capacity-reservations-only"]))
        .describe("Whether the nodes use reserved capacity."),
      use_spot_instances: poolFields.spot.optional().immutable().keepIfOmitted(),
      max_spot_price: poolFields.spotPrice.optional().immutable().keepIfOmitted(),
      image_type: chosen
        .check(oneOf(["Default", "Windows"]))
        .describe("`Windows` has licences for Windows guests."),
      node_drain_grace_period: t
        .integer()
        .optional()
        .computed()
        .nullable()
        .stable()
        .keepIfOmitted()
        .check(between(0, 10_080))
        .describe("Minutes for which a drain respects disruption budgets."),
    })
    .describe("The nodes' EC2 instances."),
  status: t
    .object({
      current_replicas: t.integer().describe("Number of nodes that are there."),
      message: t.string().describe("What OCM says of them."),
    })
    .computed()
    .nullable()
    .describe("The pool as of the last refresh."),
  availability_zone: poolFields.zone.computed().stable(),
  current_version: t
    .string()
    .computed()
    .nullable()
    .stable()
    .keepIfOmitted()
    .describe("The release that the nodes run."),
  auto_repair: t.boolean().describe("Whether unhealthy nodes are replaced."),
  tuning_configs: t.list(t.string()).describe("Names of tuning configs."),
  kubelet_configs: t.string().describe("The name of a kubelet config."),
};

/** The EC2 settings. Some may be left out of a configuration although the pool has them, and come only with `cluster`. */
export function instancesOf({ aws, image_type, node_drain_grace_period }: NodePool, cluster?: Cluster) {
  const { spot, security_groups, tags, capacity_reservation_id, ...always } = aws;
  const options = cluster && {
    tags: ownTags(tags, cluster),
    additional_security_group_ids: security_groups,
    capacity_reservation_id,
    use_spot_instances: spot && true,
    max_spot_price: Number(spot?.max_price) || undefined,
  };
  return { ...always, image_type, node_drain_grace_period, ...options };
}

/** What can be changed, and the status. */
export function settingsOf(pool: NodePool) {
  const { replicas, autoscaling, labels, taints, tuning_configs, status } = pool;
  return {
    replicas: autoscaling ? null : replicas,
    autoscaling: {
      enabled: autoscaling !== undefined,
      ...(autoscaling ?? { min_replicas: null, max_replicas: null }),
    },
    labels: Object.keys(labels).length > 0 ? labels : null,
    taints: taints.length > 0 ? taints : null,
    auto_repair: pool.auto_repair,
    tuning_configs: tuning_configs.length > 0 ? tuning_configs : null,
    kubelet_configs: pool.kubelet_configs[0] ?? null,
    status,
  };
}

/** The whole pool. */
export function attributesOf(pool: NodePool, cluster?: Cluster) {
  return {
    ...settingsOf(pool),
    id: pool.id,
    name: pool.id,
    subnet_id: pool.subnet,
    availability_zone: pool.availability_zone,
    current_version: pool.release,
    aws_node_pool: instancesOf(pool, cluster),
  };
}
