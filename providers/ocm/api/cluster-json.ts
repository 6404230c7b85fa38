// A cluster's JSON, to and from flat fields.
import {
  at,
  booleanAt,
  listAt,
  numberAt,
  recordAt,
  stringAt,
  stringMapAt,
  stringsAt,
} from "../../shared/http/json.js";
import { type Cluster, type ClusterSpec, isInUse, type ReplicaRange, type Sts } from "./cluster-model.js";
import { idOf } from "./requests.js";
import { parseVersion } from "./version.js";

function unlessEmpty<T extends object>(fields: T): T | undefined {
  return Object.values(fields).some((value) => value !== undefined) ? fields : undefined;
}

/** An empty id or list is left out, so that the service chooses. */
export function encodeCluster(spec: ClusterSpec): object {
  const { machine_cidr, service_cidr, pod_cidr, host_prefix, sts } = spec;
  return {
    kind: "Cluster",
    name: spec.name,
    product: { kind: "Product", id: spec.product },
    cloud_provider: { kind: "CloudProvider", id: spec.cloud_provider },
    region: { kind: "CloudRegion", id: spec.cloud_region },
    version: spec.version ? encodeVersion(spec.version) : undefined,
    multi_az: spec.multi_az,
    etcd_encryption: spec.etcd_encryption,
    properties: spec.properties,
    proxy: isInUse(spec.proxy) ? spec.proxy : undefined,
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

export function decodeCluster(json: unknown): Cluster {
  const text = (...path: string[]): string => stringAt(json, ...path) ?? "";
  const failure = [text("status", "provision_error_code"), text("status", "provision_error_message")];
  const proxy = {
    http_proxy: text("proxy", "http_proxy"),
    https_proxy: text("proxy", "https_proxy"),
    no_proxy: text("proxy", "no_proxy") || undefined,
  };
  return {
    id: idOf(json),
    state: text("state") || text("status", "state"),
    reason: failure.filter(Boolean).join(" ") || text("status", "description"),
    name: stringAt(json, "name"),
    product: stringAt(json, "product", "id"),
    cloud_provider: stringAt(json, "cloud_provider", "id"),
    cloud_region: stringAt(json, "region", "id"),
    version: stringAt(json, "version", "id"),
    available_upgrades: unlessEmpty(stringsAt(json, "version", "available_upgrades")),
    external_id: text("external_id"),
    api_url: text("api", "url"),
    console_url: text("console", "url"),
    multi_az: booleanAt(json, "multi_az"),
    etcd_encryption: booleanAt(json, "etcd_encryption"),
    ccs_enabled: booleanAt(json, "ccs", "enabled"),
    delete_protection: booleanAt(json, "delete_protection", "enabled"),
    properties: stringMapAt(json, "properties"),
    proxy: isInUse(proxy) ? proxy : undefined,
    compute_nodes: numberAt(json, "nodes", "compute"),
    autoscaling: decodeRange(at(json, "nodes", "autoscale_compute")),
    compute_machine_type: stringAt(json, "nodes", "compute_machine_type", "id"),
    availability_zones: unlessEmpty(stringsAt(json, "nodes", "availability_zones")),
    machine_cidr: stringAt(json, "network", "machine_cidr"),
    service_cidr: stringAt(json, "network", "service_cidr"),
    pod_cidr: stringAt(json, "network", "pod_cidr"),
    host_prefix: numberAt(json, "network", "host_prefix"),
    aws_account_id: text("aws", "account_id") || undefined,
    aws_subnet_ids: unlessEmpty(stringsAt(json, "aws", "subnet_ids")),
    aws_private_link: booleanAt(json, "aws", "private_link"),
    oidc_endpoint_url: text("aws", "sts", "oidc_endpoint_url"),
    sts: decodeSts(recordAt(json, "aws", "sts")),
  };
}

export function decodeRange(json: unknown): ReplicaRange | undefined {
  const max_replicas = numberAt(json, "max_replicas");
  if (max_replicas === undefined) return undefined;
  return { min_replicas: numberAt(json, "min_replicas") ?? 0, max_replicas };
}

function decodeSts(json: unknown): Sts | undefined {
  const text = (...path: (string | number)[]): string => stringAt(json, ...path) ?? "";
  // A cluster without STS may have `sts: { enabled: false }`.
  if (!text("role_arn")) return undefined;
  return {
    role_arn: text("role_arn"),
    support_role_arn: text("support_role_arn") || undefined,
    instance_iam_roles: {
      master_role_arn: text("instance_iam_roles", "master_role_arn") || undefined,
      worker_role_arn: text("instance_iam_roles", "worker_role_arn") || undefined,
    },
    operator_iam_roles: listAt(json, "operator_iam_roles").map((_role, index) => ({
      name: text("operator_iam_roles", index, "name"),
      namespace: text("operator_iam_roles", index, "namespace"),
      role_arn: text("operator_iam_roles", index, "role_arn"),
    })),
  };
}
