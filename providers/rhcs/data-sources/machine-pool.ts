import { atLeastOneOf, t } from "terrasmith";
import { clusterId } from "../../shared/ocm/common/child.js";
import { poolFields } from "../common/pools/attributes.js";
import {
  classicPools,
  machinesOf,
  optionsOf,
  settingsOf,
  spreadAttributes,
} from "../common/pools/classic.js";
import { rhcs } from "../provider.js";

export const machinePoolData = rhcs.dataSource("machine_pool", {
  description: "A machine pool of a classic cluster, by `id` or `name`.",
  subcategory: "Nodes",
  schema: {
    ...spreadAttributes,
    cluster: clusterId,
    id: poolFields.id.optional().computed(),
    name: poolFields.name.optional().computed(),
    machine_type: poolFields.machineType.computed().nullable(),
    replicas: poolFields.replicas.computed().nullable(),
    autoscaling_enabled: poolFields.autoscales.computed().nullable(),
    min_replicas: poolFields.minReplicas.computed().nullable(),
    max_replicas: poolFields.maxReplicas.computed().nullable(),
    labels: poolFields.labels.computed().nullable(),
    taints: poolFields.taints.computed().nullable(),
    multi_availability_zone: spreadAttributes.multi_availability_zone.computed().nullable(),
    availability_zone: poolFields.zone.computed().nullable(),
    subnet_id: poolFields.subnet.computed().nullable(),
    disk_size: poolFields.diskSize.computed().nullable(),
    use_spot_instances: poolFields.spot.computed().nullable(),
    max_spot_price: poolFields.spotPrice.computed().nullable(),
    aws_additional_security_group_ids: poolFields.securityGroups.computed().nullable(),
    aws_tags: poolFields.tags.computed().nullable(),
    ignore_deletion_error: t.boolean().computed().nullable().describe(poolFields.alwaysNull),
  },
  checks: [atLeastOneOf("id", "name")],
  async read(context) {
    const { config } = context;
    const id = config.id ?? config.name ?? "";
    const { pool, cluster } = await classicPools.require(context, { cluster: config.cluster, id });
    return { ...machinesOf(pool), ...optionsOf(pool, cluster), ...settingsOf(pool) };
  },
});
