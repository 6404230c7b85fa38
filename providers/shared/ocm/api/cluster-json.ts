// A cluster's JSON, to and from flat fields.
import { type Shape, shape } from "terrasmith/http";
import { type Cluster, type ClusterSpec, isInUse, type ReplicaRange } from "./cluster-model.js";
import { id, someText, text } from "./shapes.js";
import { parseVersion } from "./version.js";

function unlessEmpty<T extends object>(fields: T): T | undefined {
  return Object.values(fields).some((value) => value !== undefined) ? fields : undefined;
}

/** An empty id or list is left out, so that the service chooses. */
export function encodeCluster(spec: ClusterSpec): object {
  const { machine_cidr, service_cidr, pod_cidr, host_prefix, sts } = spec;
  const { additional_trust_bundle, ...urls } = spec.proxy ?? {};
  return {
    kind: "Cluster",
    name: spec.name,
    domain_prefix: spec.domain_prefix || undefined,
    product: { kind: "Product", id: spec.product },
    cloud_provider: { kind: "CloudProvider", id: spec.cloud_provider },
    region: { kind: "CloudRegion", id: spec.cloud_region },
    version: spec.version ? encodeVersion(spec.version) : undefined,
    multi_az: spec.multi_az,
    etcd_encryption: spec.etcd_encryption,
    properties: spec.properties,
    proxy: isInUse(urls) ? urls : undefined,
    additional_trust_bundle: additional_trust_bundle || undefined,
    ccs: unlessEmpty({ enabled: spec.ccs_enabled }),
    api: spec.aws_private_link ? { listening: "internal" } : undefined,
    network: unlessEmpty({ machine_cidr, service_cidr, pod_cidr, host_prefix }),
    nodes: unlessEmpty({
      compute: spec.compute_nodes,
      autoscale_compute: spec.autoscaling,
      availability_zones: unlessEmpty(spec.availability_zones ?? []),
      compute_machine_type: spec.compute_machine_type
        ? { kind: "MachineType", id: spec.compute_machine_type }
        : undefined,
    }),
    aws: unlessEmpty({
      account_id: spec.aws_account_id || undefined,
      access_key_id: spec.aws_access_key_id,
      secret_access_key: spec.aws_secret_access_key,
      subnet_ids: unlessEmpty(spec.aws_subnet_ids ?? []),
      additional_compute_security_group_ids: spec.aws_additional_compute_security_group_ids,
      additional_infra_security_group_ids: spec.aws_additional_infra_security_group_ids,
      additional_control_plane_security_group_ids: spec.aws_additional_control_plane_security_group_ids,
      private_link: spec.aws_private_link,
      sts: sts && {
        role_arn: sts.role_arn,
        support_role_arn: sts.support_role_arn,
        instance_iam_roles: sts.instance_iam_roles,
        operator_iam_roles: sts.operator_iam_roles,
      },
    }),
  };
}

/** Outside the default channel group, Red Hat's own clients name the group beside the id. */
function encodeVersion(id: string): object {
  const group = parseVersion(id)?.channelGroup;
  return { kind: "Version", id, channel_group: group === "stable" ? undefined : group };
}

const [string, boolean, integer] = [
  shape.string().optional(),
  shape.boolean().optional(),
  shape.integer().optional(),
];
const someStrings = shape.list(shape.string()).default([]).transform(unlessEmpty);

/** The bounds of autoscaling. Without an upper one, there is none. */
export const replicaRange: Shape<ReplicaRange | undefined> = shape
  .object({ min_replicas: shape.integer().default(0), max_replicas: integer })
  .transform((range): ReplicaRange | undefined => (range.max_replicas === undefined ? undefined : range))
  .optional();

const sts = shape
  .object({
    role_arn: text,
    support_role_arn: someText,
    instance_iam_roles: shape.object({ master_role_arn: someText, worker_role_arn: someText }).default({}),
    operator_iam_roles: shape.list(shape.object({ name: text, namespace: text, role_arn: text })).default([]),
  })
  // A cluster without STS may have `sts: { enabled: false }`.
  .transform((roles) => (roles.role_arn ? roles : undefined));

const proxy = shape
  .object({
    http_proxy: text.at("proxy", "http_proxy"),
    https_proxy: text.at("proxy", "https_proxy"),
    no_proxy: someText.at("proxy", "no_proxy"),
    additional_trust_bundle: someText,
  })
  .transform((urls) => (isInUse(urls) ? urls : undefined));

const status = shape.object({
  state: text,
  description: text,
  provision_error_code: text,
  provision_error_message: text,
});

/** A cluster as OCM reports it. */
export const clusterShape: Shape<Cluster> = shape
  .object({
    id,
    state: text,
    status: status.optional(),
    name: string,
    domain_prefix: string,
    created: string.at("creation_timestamp"),
    product: string.at("product", "id"),
    cloud_provider: string.at("cloud_provider", "id"),
    cloud_region: string.at("region", "id"),
    version: string.at("version", "id"),
    available_upgrades: someStrings.at("version", "available_upgrades"),
    release: string.at("version", "raw_id"),
    channel_group: string.at("version", "channel_group"),
    hosted: boolean.at("hypershift", "enabled"),
    external_auth: boolean.at("external_auth_config", "enabled"),
    aws_tags: shape.map(shape.string()).optional().at("aws", "tags"),
    termination_queue: someText.at("aws", "termination_handler_queue_url"),
    external_id: text,
    api_url: text.at("api", "url"),
    console_url: text.at("console", "url"),
    multi_az: boolean,
    etcd_encryption: boolean,
    ccs_enabled: boolean.at("ccs", "enabled"),
    delete_protection: boolean.at("delete_protection", "enabled"),
    properties: shape.map(shape.string()).default({}),
    proxy: proxy.at(),
    compute_nodes: integer.at("nodes", "compute"),
    autoscaling: replicaRange.at("nodes", "autoscale_compute"),
    compute_machine_type: string.at("nodes", "compute_machine_type", "id"),
    availability_zones: someStrings.at("nodes", "availability_zones"),
    machine_cidr: string.at("network", "machine_cidr"),
    service_cidr: string.at("network", "service_cidr"),
    pod_cidr: string.at("network", "pod_cidr"),
    host_prefix: integer.at("network", "host_prefix"),
    aws_account_id: someText.at("aws", "account_id"),
    aws_subnet_ids: someStrings.at("aws", "subnet_ids"),
    aws_private_link: boolean.at("aws", "private_link"),
    oidc_endpoint_url: text.at("aws", "sts", "oidc_endpoint_url"),
    sts: sts.optional().at("aws", "sts"),
  })
  .transform(({ status, ...cluster }) => {
    const failure = [status?.provision_error_code, status?.provision_error_message].filter(Boolean).join(" ");
    return {
      ...cluster,
      state: cluster.state || status?.state || "",
      reason: failure || status?.description || "",
    };
  });
