import { alsoRequires, minLength, t } from "terrasmith";
import {
  awsName,
  awsNames,
  chosenSwitch,
  fixedSwitch,
  minutes,
  ofFirstPool,
  reportedText,
  role,
  rosaAttributes,
  securityGroups,
  stsAttributes,
  zones,
} from "./attributes.js";

/** The attributes of a cluster whose control plane is in the user's account. */
export const classicAttributes = {
  ...rosaAttributes,
  sts: t
    .object({
      ...stsAttributes,
      instance_iam_roles: t
        .object({
          master_role_arn: role.describe("ARN of the control plane's role."),
          worker_role_arn: role.describe("ARN of the compute nodes' role."),
        })
        .describe("The roles of the machines."),
    })
    .optional()
    .keepIfOmitted()
    .describe("The IAM roles through which the cluster gets short-lived AWS credentials."),
  infra_id: reportedText.describe("What the names of the cluster's resources in AWS start with."),
  ccs_enabled: t
    .boolean()
    .computed()
    .stable()
    .keepIfOmitted(false)
    .describe("Whether it is in your own AWS account."),
  multi_az: chosenSwitch.describe("Spreads the cluster over three availability zones."),
  availability_zones: zones.optional().computed().nullable().describe("One zone, or with `multi_az` three."),
  aws_subnet_ids: awsNames
    .optional()
    .immutable()
    .keepIfOmitted()
    .describe("Subnets of an existing VPC to install into."),
  aws_private_link: chosenSwitch.describe(
    "Has Red Hat reach the cluster through AWS PrivateLink. It needs `private`.",
  ),
  aws_additional_infra_security_group_ids: securityGroups.describe(
    "More security groups for the infrastructure nodes.",
  ),
  aws_additional_control_plane_security_group_ids: securityGroups.describe(
    "More security groups for the control plane.",
  ),
  private_hosted_zone: t
    .object({
      id: awsName.check(minLength(1)).describe("ID of the private zone in Route 53."),
      role_arn: awsName.check(minLength(1)).describe("ARN of the role that may edit its records."),
    })
    .optional()
    .immutable()
    .keepIfOmitted()
    .describe("The zone to use in a VPC that another account shares."),
  default_mp_labels: t
    .map(t.string())
    .optional()
    .immutable()
    .unreadable()
    .describe(ofFirstPool("Labels of the nodes.")),
  disable_scp_checks: fixedSwitch.describe("Skips the check of the account's service control policies."),
  disable_workload_monitoring: t
    .boolean()
    .optional()
    .keepIfOmitted()
    .describe("Switches off the monitoring of your own projects."),
  max_cluster_wait_timeout_in_minutes: minutes.describe("How long to wait for the install. 120 by default."),
};

export const classicChecks = [
  alsoRequires("private_hosted_zone", "sts", "base_dns_domain", "availability_zones", "aws_subnet_ids"),
];
