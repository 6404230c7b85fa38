// A ROSA cluster's JSON, classic or hosted, under the names that the resources give its fields.
import { type Infer, shape } from "terrasmith/http";
import { clusterShape } from "../../shared/ocm/api/cluster-json.js";
import { text } from "../../shared/ocm/api/shapes.js";

/** Empty text reads as absent. It is written as it is, which clears a field. */
const string = shape
  .string()
  .transform(
    (given) => given || undefined,
    (given) => given ?? "",
  )
  .optional();
const boolean = shape.boolean().optional();
const integer = shape.integer().optional();
const strings = shape.list(shape.string()).optional();
const stringMap = shape.map(shape.string()).optional();

/** A switch that the service has as one of two words. */
const either = (on: string, off: string) =>
  shape
    .string()
    .transform(
      (word) => word === on,
      (isOn) => (isOn ? on : off),
    )
    .optional();

const sts = shape.object({
  role_arn: string,
  support_role_arn: string,
  operator_role_prefix: string,
  oidc_endpoint_url: string,
  oidc_config_id: string.at("oidc_config", "id"),
  trust_policy_external_id: string.at("external_id"),
  instance_iam_roles: shape.object({ master_role_arn: string, worker_role_arn: string }).default({}),
});

const registryConfig = shape.object({
  registry_sources: shape
    .object({ allowed_registries: strings, blocked_registries: strings, insecure_registries: strings })
    .optional(),
  allowed_registries_for_import: shape
    .list(shape.object({ domain_name: string, insecure: boolean }))
    .optional(),
  additional_trusted_ca: stringMap,
  platform_allowlist_id: string.at("platform_allowlist", "id"),
  platform_allowlist_href: string.at("platform_allowlist", "href"),
});

/** What can be asked of a cluster. It reads a reply, and writes the body of a create or a patch. */
export const settingsShape = shape.object({
  name: string,
  domain_prefix: string,
  base_dns_domain: string.at("dns", "base_domain"),
  cloud_region: string.at("region", "id"),
  multi_az: boolean,
  fips: boolean,
  etcd_encryption: boolean,
  properties: stringMap,
  channel: string,
  channel_group: string.at("version", "channel_group"),
  version_id: string.at("version", "id"),
  private: either("internal", "external").at("api", "listening"),
  hosted: boolean.at("hypershift", "enabled"),
  ccs_enabled: boolean.at("ccs", "enabled"),
  disable_scp_checks: boolean.at("ccs", "disable_scp_checks"),
  disable_workload_monitoring: boolean.at("disable_user_workload_monitoring"),
  external_auth_providers_enabled: boolean.at("external_auth_config", "enabled"),
  registry_config: registryConfig.optional(),
  auto_node_mode: string.at("auto_node", "mode"),
  proxy: shape.object({ http_proxy: string, https_proxy: string, no_proxy: string }).optional(),
  additional_trust_bundle: string,

  machine_cidr: string.at("network", "machine_cidr"),
  service_cidr: string.at("network", "service_cidr"),
  pod_cidr: string.at("network", "pod_cidr"),
  host_prefix: integer.at("network", "host_prefix"),
  no_cni: either("Other", "OVNKubernetes").at("network", "type"),

  availability_zones: strings.at("nodes", "availability_zones"),
  replicas: integer.at("nodes", "compute"),
  autoscaling: shape
    .object({ kind: string, min_replicas: integer, max_replicas: integer })
    .optional()
    .at("nodes", "autoscale_compute"),
  compute_machine_type: string.at("nodes", "compute_machine_type", "id"),
  worker_disk_size: integer.at("nodes", "compute_root_volume", "aws", "size"),
  default_mp_labels: stringMap.at("nodes", "compute_labels"),

  sts: sts.optional().at("aws", "sts"),
  tags: stringMap.at("aws", "tags"),
  aws_account_id: string.at("aws", "account_id"),
  aws_billing_account_id: string.at("aws", "billing_account_id"),
  aws_subnet_ids: strings.at("aws", "subnet_ids"),
  aws_private_link: boolean.at("aws", "private_link"),
  aws_additional_allowed_principals: strings.at("aws", "additional_allowed_principals"),
  aws_additional_compute_security_group_ids: strings.at("aws", "additional_compute_security_group_ids"),
  aws_additional_infra_security_group_ids: strings.at("aws", "additional_infra_security_group_ids"),
  aws_additional_control_plane_security_group_ids: strings.at(
    "aws",
    "additional_control_plane_security_group_ids",
  ),
  ec2_metadata_http_tokens: string.at("aws", "ec2_metadata_http_tokens"),
  kms_key_arn: string.at("aws", "kms_key_arn"),
  etcd_kms_key_arn: string.at("aws", "etcd_encryption", "kms_key_arn"),
  audit_log_arn: string.at("aws", "audit_log", "role_arn"),
  auto_node_role_arn: string.at("aws", "auto_node", "role_arn"),
  spot_termination_queue_url: string.at("aws", "termination_handler_queue_url"),
  hosted_zone_id: string.at("aws", "private_hosted_zone_id"),
  hosted_zone_role_arn: string.at("aws", "private_hosted_zone_role_arn"),
  internal_zone_id: string.at("aws", "hcp_internal_communication_hosted_zone_id"),
  vpce_role_arn: string.at("aws", "vpc_endpoint_role_arn"),
});

export type Settings = Parameters<typeof settingsShape.write>[0];

/** A cluster as OCM reports it: what every cluster has, and the `settings` of ROSA. */
export const rosaClusterShape = shape
  .object({
    cluster: clusterShape.at(),
    settings: settingsShape.at(),
    infra_id: text,
    current_compute: shape.integer().default(0).at("status", "current_compute"),
  })
  .transform(({ cluster, ...more }) => ({ ...cluster, ...more }));

export type RosaCluster = Infer<typeof rosaClusterShape>;
