import { clusterAttributes } from "../../shared/ocm/common/cluster/attributes.js";
import { anyCloud, awsKeys, dedicatedHandlers } from "../../shared/ocm/common/cluster/dedicated.js";
import { proxy } from "../../shared/ocm/common/cluster/proxy.js";
import { awsNames, fixedPlacement, securityGroups } from "../common/cluster/attributes.js";
import { fromOcm } from "../common/cluster/moves.js";
import { rhcs } from "../provider.js";

const replacingGroups = awsNames.optional().replace().unreadable();

// Only what replaces a cluster in Red Hat's provider does so here. Other fixed attributes refuse a change.
const schema = {
  ...clusterAttributes,
  ...awsKeys,
  ...fixedPlacement,
  product: anyCloud.product.immutable(),
  cloud_provider: anyCloud.cloud_provider.immutable(),
  ccs_enabled: anyCloud.ccs_enabled.immutable(),
  aws_account_id: clusterAttributes.aws_account_id
    .unreadable()
    .immutable()
    .describe("The AWS account to install into."),
  proxy,
  aws_additional_compute_security_group_ids: securityGroups
    .unreadable()
    .describe("More security groups for the compute nodes."),
  aws_additional_infra_security_group_ids: replacingGroups.describe(
    "More security groups for the infrastructure nodes.",
  ),
  aws_additional_control_plane_security_group_ids: replacingGroups.describe(
    "More security groups for the control plane.",
  ),
};

export const cluster = rhcs.resource("cluster", {
  description: "A managed OpenShift cluster: OpenShift Dedicated, or ROSA without STS.",
  deprecated: "For ROSA, use rhcs_cluster_rosa_hcp or rhcs_cluster_rosa_classic.",
  subcategory: "Clusters",
  schema,
  identity: ["id"],
  moveFrom: fromOcm((state) => state),
  ...dedicatedHandlers,
  plan(context) {
    // An account that is unknown until apply is judged then. It is no reason to replace the cluster.
    const aws_account_id = context.state?.aws_account_id ?? context.config.aws_account_id;
    return dedicatedHandlers.plan({ ...context, config: { ...context.config, aws_account_id } });
  },
});
