// The attributes that classic and hosted clusters share. A reply may leave out any field, so each is kept then.
import { atLeast, matches, maxLength, minLength, t } from "terrasmith";
import { clusterAttributes, placement } from "../../../shared/ocm/common/cluster/attributes.js";
import { proxy } from "../../../shared/ocm/common/cluster/proxy.js";
import { identifier } from "../../../shared/ocm/common/names.js";
import { sameMembers } from "../../../shared/ocm/common/spelling.js";
import { password, username } from "../htpasswd.js";
import { properties } from "./properties.js";
import { releaseOf } from "./versions.js";

/** An ARN or an ID of AWS's, without the white space that `file()` leaves around it. */
export const awsName = t.string().normalize((text) => text.trim());
export const awsNames = t.list(awsName).equals(sameMembers);
export const accountId = awsName.check(matches(/^\d{12}$/, "the 12 digits of an AWS account"));
export const zones = t.list(identifier).equals(sameMembers).immutable().keepIfOmitted();
export const fixedSwitch = t.boolean().optional().immutable().keepIfOmitted();
export const chosenSwitch = fixedSwitch.computed().keepIfOmitted(false);
export const minutes = t.integer().optional().local();
export const reportedText = t.string().computed().stable();

export const kmsKey = awsName.optional().immutable().keepIfOmitted();

const localSwitch = t.boolean().optional().local();
const chosenText = identifier.optional().computed().immutable().keepIfOmitted("");
const channel = identifier.optional().computed().nullable().stable().keepIfOmitted();
const poolSize = t.integer().optional().immutable().unreadable().check(atLeast(0));

/** Describes what is only sent for the machine pools that come with the cluster. */
export const ofFirstPool = (text: string): string =>
  `${text} It is for the default machine pool at creation. Change that pool later through its own resource.`;

/** What every cluster of this provider refuses to change. */
export const fixedPlacement = {
  name: placement.name.immutable(),
  cloud_region: placement.cloud_region.immutable(),
  machine_cidr: placement.machine_cidr.immutable(),
  service_cidr: placement.service_cidr.immutable(),
  pod_cidr: placement.pod_cidr.immutable(),
  host_prefix: placement.host_prefix.immutable(),
  domain_prefix: chosenText
    .check(maxLength(15))
    .describe("The first label of the cluster's domain. If unset, OCM makes one from the name."),
};

export const securityGroups = awsNames.optional().immutable().keepIfOmitted();

export const role = awsName.immutable().keepIfOmitted();

/** What `sts` holds beside the roles of the machines. */
export const stsAttributes = {
  role_arn: role.describe("ARN of the installer's role."),
  support_role_arn: role.describe("ARN of the role for Red Hat's support."),
  operator_role_prefix: role.describe("How the names of the operators' roles start."),
  oidc_config_id: role.optional().describe("The `rhcs_rosa_oidc_config` that issues the operators' tokens."),
  trust_policy_external_id: role
    .optional()
    .computed()
    .nullable()
    .check(minLength(2), maxLength(1224), matches(/^[\w+=,.@:/-]*$/, "letters, digits and any of _+=,.@:/-"))
    .describe("The external ID that the trust policies of the installer's and support roles ask for."),
  oidc_endpoint_url: reportedText
    .optional()
    .keepIfOmitted("")
    .describe("The cluster's OpenID issuer, without `https://`. OCM chooses it."),
  thumbprint: reportedText
    .keepIfOmitted("")
    .describe("Thumbprint of the issuer's certificate, for AWS IAM. Empty if it could not be fetched."),
};

export const rosaAttributes = {
  id: clusterAttributes.id,
  external_id: reportedText.describe("The identifier that the cluster has for itself."),
  ...fixedPlacement,
  base_dns_domain: chosenText.describe("The base domain. To choose it, reserve one with `rhcs_dns_domain`."),
  domain: reportedText.describe("The cluster's DNS domain."),
  api_url: clusterAttributes.api_url,
  console_url: clusterAttributes.console_url,
  state: clusterAttributes.state.stable(),
  private: chosenSwitch.describe("Keeps the API and the default ingress off the internet."),
  proxy,
  properties,
  ocm_properties: t
    .map(t.string())
    .computed()
    .stable()
    .keepIfOmitted({})
    .describe("Every property, whoever set it."),

  aws_account_id: accountId.immutable().keepIfOmitted().describe("The AWS account to install into."),
  tags: t
    .map(t.string())
    .optional()
    .immutable()
    .unreadable()
    .describe("Tags for what the cluster creates in AWS."),
  fips: fixedSwitch.describe("Uses only cryptography that is validated for FIPS."),
  etcd_encryption: chosenSwitch.describe(
    "Encrypts the values that etcd holds, beyond the encryption of its disks.",
  ),
  kms_key_arn: kmsKey.describe("ARN of the KMS key that encrypts the nodes' disks."),
  ec2_metadata_http_tokens: t
    .enum(["optional", "required"])
    .optional()
    .computed()
    .immutable()
    .keepIfOmitted("optional")
    .describe("`required` allows the nodes only version 2 of the EC2 metadata service."),
  aws_additional_compute_security_group_ids: securityGroups
    .unreadable()
    .describe(ofFirstPool("More security groups for the compute nodes.")),

  replicas: poolSize.describe(
    ofFirstPool("Number of compute nodes. By default 2, or one for each of several zones."),
  ),
  autoscaling_enabled: fixedSwitch
    .unreadable()
    .describe(ofFirstPool("Lets the number of nodes follow the load.")),
  min_replicas: poolSize.describe(ofFirstPool("The fewest nodes under autoscaling.")),
  max_replicas: poolSize.describe(ofFirstPool("The most nodes under autoscaling.")),
  worker_disk_size: poolSize.describe(ofFirstPool("Size of each compute node's root disk, in GiB.")),
  compute_machine_type: identifier
    .optional()
    .immutable()
    .unreadable()
    .describe(
      ofFirstPool("Machine type of the compute nodes, such as `m5.xlarge`. See `rhcs_machine_types`."),
    ),

  version: identifier
    .optional()
    .keepIfOmitted()
    .equals((a, b) => releaseOf(a) === releaseOf(b))
    .describe("The OpenShift release to run, such as `4.16.1`. Raising it schedules an upgrade."),
  current_version: reportedText.nullable().keepIfOmitted().describe("The release that the cluster runs."),
  channel: channel
    .check(matches(/^(stable|fast|candidate|eus)-\d+\.\d+$/, 'a channel such as "stable-4.16"'))
    .describe("The channel that upgrades come from, such as `stable-4.16`."),
  channel_group: channel.describe("The group of channels, such as `stable` or `eus`."),
  upgrade_acknowledgements_for: t
    .string()
    .optional()
    .local()
    .describe(
      "Agrees to the notices that OCM raises before an upgrade to this minor version, such as `4.16`.",
    ),

  create_admin_user: fixedSwitch
    .unreadable()
    .describe(
      "Creates the user `cluster-admin` with a random password, which `admin_credentials` then holds.",
    ),
  admin_credentials: t
    .object({
      username: username.optional().computed().nullable().stable().describe("By default `cluster-admin`."),
      password: password.optional().computed().nullable().stable().describe("By default a random one."),
    })
    .optional()
    .computed()
    .nullable()
    .immutable()
    .unreadable()
    .describe("An administrator to create with the cluster."),
  admin_credentials_wo: t
    .object({
      username: username.optional().describe("By default `cluster-admin`."),
      password: password.describe("The password."),
    })
    .optional()
    .writeOnly()
    .describe(
      "Like `admin_credentials`, but the password is never stored. Sent only when the cluster is created.",
    ),

  delete_protection: clusterAttributes.delete_protection,
  wait_for_create_complete: localSwitch.describe("Waits until the new cluster is ready. False by default."),
  wait_for_upgrade_complete: localSwitch.describe("Waits until an upgrade is done. False by default."),
  max_upgrade_wait_timeout_in_minutes: minutes.describe("How long to wait for an upgrade. 360 by default."),
  disable_waiting_in_destroy: localSwitch.describe(
    "Ends a destroy as soon as OCM accepts it. The uninstall still needs the cluster's IAM roles.",
  ),
  destroy_timeout: minutes.describe("Minutes to wait for the uninstall. 120 by default."),
};
