// A cluster as flat fields. The API nests them.

export interface ClusterProxy {
  http_proxy?: string;
  https_proxy?: string;
  no_proxy?: string;
  additional_trust_bundle?: string;
}

export interface ReplicaRange {
  min_replicas?: number;
  max_replicas?: number;
}

export interface Sts {
  role_arn: string;
  support_role_arn?: string;
  instance_iam_roles: { master_role_arn?: string; worker_role_arn?: string };
  operator_iam_roles: readonly { name: string; namespace: string; role_arn: string }[];
}

export interface ClusterSpec {
  name: string;
  product: string;
  cloud_provider: string;
  cloud_region: string;
  domain_prefix?: string;
  multi_az?: boolean;
  properties?: Readonly<Record<string, string>>;
  compute_nodes?: number;
  autoscaling?: ReplicaRange;
  compute_machine_type?: string;
  availability_zones?: readonly string[];
  ccs_enabled?: boolean;
  etcd_encryption?: boolean;
  aws_account_id?: string;
  aws_access_key_id?: string;
  aws_secret_access_key?: string;
  aws_subnet_ids?: readonly string[];
  aws_additional_compute_security_group_ids?: readonly string[];
  aws_additional_infra_security_group_ids?: readonly string[];
  aws_additional_control_plane_security_group_ids?: readonly string[];
  aws_private_link?: boolean;
  machine_cidr?: string;
  service_cidr?: string;
  pod_cidr?: string;
  host_prefix?: number;
  proxy?: ClusterProxy;
  sts?: Sts;
  version?: string;
}

/** A reply may leave out any field but the id. */
export interface Cluster extends Partial<ClusterSpec> {
  id: string;
  state: string;
  /** Why the cluster is in its state, if the service says. */
  reason: string;
  properties: Record<string, string>;
  proxy?: ClusterProxy & { http_proxy: string; https_proxy: string };
  /** When OCM accepted it, by its own clock. */
  created?: string;
  external_id: string;
  api_url: string;
  console_url: string;
  oidc_endpoint_url: string;
  delete_protection?: boolean;
  /** The releases that it can be upgraded to, in its channel group. */
  available_upgrades?: readonly string[];
  /** Such as `4.15.9`. */
  release?: string;
  channel_group?: string;
  /** Whether Red Hat hosts its control plane. */
  hosted?: boolean;
  external_auth?: boolean;
  aws_tags?: Readonly<Record<string, string>>;
  termination_queue?: string;
}

export function isInUse(proxy: ClusterProxy | undefined): boolean {
  return Object.values(proxy ?? {}).some(Boolean);
}
