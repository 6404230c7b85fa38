import { alsoRequires, atLeast, matches, minLength, t } from "terrasmith";
import {
  accountId,
  awsName,
  awsNames,
  fixedSwitch,
  kmsKey,
  minutes,
  role,
  rosaAttributes,
  stsAttributes,
  zones,
} from "./attributes.js";
import { registryConfig } from "./registries.js";

const given = awsName.check(minLength(1));

const logForwarder = t.object({
  s3: t
    .object({
      bucket_name: t.string().describe("Name of the bucket."),
      bucket_prefix: t.string().optional().describe("What the objects' names start with."),
    })
    .optional()
    .describe("Sends the logs to S3."),
  cloudwatch: t
    .object({
      log_group_name: t.string().describe("Name of the log group."),
      log_distribution_role_arn: t.string().describe("ARN of the role that writes to it."),
    })
    .optional()
    .describe("Sends the logs to CloudWatch."),
  applications: t.list(t.string()).optional().describe("Single applications whose logs to send."),
  groups: t
    .list(
      t.object({
        id: t.string().describe("The group, such as `api`."),
        version: t.string().optional().describe("Its version. By default the latest."),
      }),
    )
    .optional()
    .describe("Groups of applications whose logs to send."),
});

/** The attributes of a cluster whose control plane Red Hat hosts. */
export const hostedAttributes = {
  ...rosaAttributes,
  sts: t
    .object({
      ...stsAttributes,
      instance_iam_roles: t
        .object({ worker_role_arn: role.describe("ARN of the compute nodes' role.") })
        .describe("The roles of the machines."),
    })
    .keepIfOmitted()
    .describe("The IAM roles through which the cluster gets short-lived AWS credentials."),
  replicas: rosaAttributes.replicas.check(atLeast(2)),
  availability_zones: zones.describe("The zones of the default machine pools, one pool in each."),
  aws_subnet_ids: awsNames.immutable().keepIfOmitted().describe("Subnets of the VPC to install into."),
  aws_billing_account_id: accountId
    .optional()
    .keepIfOmitted()
    .describe("The AWS account that pays. GovCloud needs none."),
  aws_additional_allowed_principals: awsNames
    .optional()
    .describe("ARNs that may connect to the control plane's VPC endpoint service."),
  etcd_kms_key_arn: kmsKey.describe("ARN of the KMS key for `etcd_encryption`. Each needs the other."),
  audit_log_arn: awsName.optional().describe("ARN of the role that sends the audit log to CloudWatch."),
  spot_termination_queue_url: awsName
    .optional()
    .check(
      matches(
        /^https:\/\/sqs(-fips)?\.[a-z0-9-]+\.amazonaws\.com\/[^/?#]+\/[^/?#]+\/?$/,
        "the URL of an SQS queue, such as https://sqs.us-east-1.amazonaws.com/123456789012/spot",
      ),
    )
    .describe("An SQS queue in the cluster's region, whose notices have spot nodes drained before they go."),
  no_cni: t
    .boolean()
    .default(false)
    .immutable()
    .describe("Installs no network plugin, so that you can bring your own."),
  external_auth_providers_enabled: fixedSwitch.describe(
    "Signs users in through an outside OpenID issuer, in place of identity providers.",
  ),
  registry_config: registryConfig,
  shared_vpc: t
    .object({
      ingress_private_hosted_zone_id: given.describe("ID of the private zone in Route 53 for ingress."),
      internal_communication_private_hosted_zone_id: given
        .optional()
        .describe("ID of the private zone for the control plane."),
      route53_role_arn: given.describe("ARN of the role that may edit their records."),
      vpce_role_arn: given.describe("ARN of the role that may manage VPC endpoints."),
    })
    .check((vpc) =>
      vpc.internal_communication_private_hosted_zone_id
        ? undefined
        : "must have internal_communication_private_hosted_zone_id",
    )
    .optional()
    .immutable()
    .keepIfOmitted()
    .describe("The zones and roles to use in a VPC that another account shares."),
  auto_node: t
    .object({
      mode: t.enum(["enabled"]).describe("Whether it is on."),
      role_arn: awsName
        .check(matches(/^arn:[\w-]+:iam::\d*:role\/[^']+$/, "the ARN of an IAM role"))
        .describe("ARN of Karpenter's role."),
    })
    .optional()
    .keepIfOmitted()
    .describe(
      "Has Karpenter provide nodes. It cannot be switched off, and in a new cluster needs `wait_for_create_complete`.",
    ),
  log_forwarders_at_cluster_creation: t
    .list(logForwarder)
    .optional()
    .immutable()
    .unreadable()
    .describe(
      "Where the control plane's logs go from the start. Change them later through `rhcs_log_forwarder`.",
    ),
  log_forwarder_ids: t
    .list(t.string())
    .computed()
    .nullable()
    .stable()
    .keepIfOmitted()
    .describe("The IDs of the cluster's log forwarders, for importing them. Null if it has none."),
  wait_for_std_compute_nodes_complete: t
    .boolean()
    .optional()
    .local()
    .describe("Also waits for the nodes of the default machine pools. It needs `wait_for_create_complete`."),
  max_hcp_cluster_wait_timeout_in_minutes: minutes.describe(
    "How long to wait for the install. 120 by default.",
  ),
  max_machinepool_wait_timeout_in_minutes: minutes.describe(
    "How long to wait for those nodes. 120 by default.",
  ),
};

export const hostedChecks = [alsoRequires("shared_vpc", "base_dns_domain")];
