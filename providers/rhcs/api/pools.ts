// The machine pools of a classic cluster, and the node pools of a hosted one.
import { type Infer, shape } from "terrasmith/http";
import { replicaRange } from "../../shared/ocm/api/cluster-json.js";
import { id, someText, text } from "../../shared/ocm/api/shapes.js";
import { parseVersion } from "../../shared/ocm/api/version.js";
import { Collection } from "./collection.js";

const integer = shape.integer().optional();
const strings = shape.list(shape.string());
const labels = shape.map(shape.string()).default({});

/** Taints under the names of the attributes. */
export const taintList = shape.list(
  shape.object({ key: text, value: text, schedule_type: text.at("effect") }),
);

const common = { id, replicas: integer, labels, taints: taintList.default([]) };

const machinePool = shape.object({
  ...common,
  autoscaling: replicaRange,
  instance_type: someText,
  availability_zones: strings.optional(),
  subnets: strings.optional(),
  disk_size: integer.at("root_volume", "aws", "size"),
  spot: shape.object({ max_price: shape.number().optional() }).optional().at("aws", "spot_market_options"),
  security_groups: strings.optional().at("aws", "additional_security_group_ids"),
  tags: labels.at("aws", "tags"),
});

const nodePool = shape.object({
  ...common,
  autoscaling: shape
    .object({ min_replicas: integer.at("min_replica"), max_replicas: integer.at("max_replica") })
    .optional(),
  subnet: someText,
  availability_zone: text,
  auto_repair: shape.boolean().default(false),
  image_type: someText,
  node_drain_grace_period: integer.at("node_drain_grace_period", "value"),
  tuning_configs: strings.default([]),
  kubelet_configs: strings.default([]),
  status: shape.object({ current_replicas: shape.integer().default(0), message: text }).optional(),
  release: shape
    .object({ id: someText, raw_id: someText })
    .transform(({ id, raw_id }) => parseVersion(id)?.release ?? raw_id)
    .optional()
    .at("version"),
  available_upgrades: strings.default([]).at("version", "available_upgrades"),
  aws: shape
    .object({
      instance_type: someText,
      instance_profile: someText,
      ec2_metadata_http_tokens: someText,
      disk_size: integer.at("root_volume", "size"),
      capacity_reservation_id: someText.at("capacity_reservation", "id"),
      capacity_reservation_preference: someText.at("capacity_reservation", "preference"),
      spot: shape.object({ max_price: someText }).optional().at("spot_market_options"),
      security_groups: strings.optional().at("additional_security_group_ids"),
      tags: labels,
    })
    .default({ tags: {} })
    .at("aws_node_pool"),
});

export type MachinePool = Infer<typeof machinePool>;
export type NodePool = Infer<typeof nodePool>;
/** What both kinds have. */
export type Pool = Pick<NodePool, keyof typeof common | "autoscaling">;

export const machinePools = new Collection("MachinePool", "machine_pools", machinePool);
export const nodePools = new Collection("NodePool", "node_pools", nodePool);
