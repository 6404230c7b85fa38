import { t } from "terrasmith";
import { clusterId } from "../../shared/ocm/common/child.js";
import { poolFields } from "../common/pools/attributes.js";
import { attributesOf, hostedFields, hostedPools } from "../common/pools/hosted.js";
import { rhcs } from "../provider.js";

export const hcpMachinePoolData = rhcs.dataSource("hcp_machine_pool", {
  description: "A machine pool of a hosted cluster.",
  subcategory: "Nodes",
  schema: {
    ...hostedFields,
    cluster: clusterId,
    name: poolFields.name,
    id: poolFields.id.computed(),
    replicas: poolFields.replicas.computed().nullable(),
    autoscaling: hostedFields.autoscaling.computed(),
    labels: poolFields.labels.computed().nullable(),
    taints: poolFields.taints.computed().nullable(),
    subnet_id: poolFields.subnet.computed().nullable(),
    aws_node_pool: hostedFields.aws_node_pool.computed(),
    auto_repair: hostedFields.auto_repair.optional().computed(),
    tuning_configs: hostedFields.tuning_configs.computed().nullable(),
    kubelet_configs: hostedFields.kubelet_configs.computed().nullable(),
    version: t.string().optional().describe("Ignored. See `current_version`."),
    upgrade_acknowledgements_for: t.string().computed().nullable().describe(poolFields.alwaysNull),
    ignore_deletion_error: t.boolean().computed().nullable().describe(poolFields.alwaysNull),
  },
  async read(context) {
    const { config } = context;
    const { pool, cluster } = await hostedPools.require(context, {
      cluster: config.cluster,
      id: config.name,
    });
    return attributesOf(pool, cluster);
  },
});
