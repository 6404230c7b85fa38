// The attributes of a cluster, from what OCM says of it.
import { messageOf } from "terrasmith";
import { getDeleteProtection } from "../../../shared/ocm/api/clusters.js";
import { reportedProxy } from "../../../shared/ocm/common/cluster/proxy.js";
import { thumbprintOf } from "../../../shared/ocm/common/thumbprint.js";
import type { HandlerContext } from "../../../shared/ocm/common/waits.js";
import type { RosaCluster } from "../../api/rosa-cluster-json.js";
import { listDirectDomains, listLogForwarderIds } from "../../api/rosa-clusters.js";
import { creatorKey, withoutMarkers } from "./properties.js";
import { reportedRegistries } from "./registries.js";
import type { Values } from "./values.js";

/**
 * What one reply tells. `written` is the plan or the state, and is left out for an import or a data source.
 * An attribute that is undefined here keeps its stored value.
 */
export function reported(cluster: RosaCluster, written?: Values) {
  const { settings: found } = cluster;
  // Showing a value that was never configured would have every plan refused, or clear what others set.
  const ifWritten = <T>(stored: unknown, value: T): T | undefined =>
    (written ? stored !== undefined : value) ? value : undefined;
  // OCM adds those of later machine pools.
  const first = <T>(stored: unknown, value: T): T | undefined => (stored ? undefined : value);
  const {
    hosted_zone_id: zone,
    hosted_zone_role_arn: zoneRole,
    vpce_role_arn,
    auto_node_role_arn,
    sts,
  } = found;
  const isMonitoringOff = found.disable_workload_monitoring;
  // OCM does not give the account, but it is in these ARNs.
  const account = (sts?.role_arn ?? cluster.properties[creatorKey])?.split(":")[4];

  return {
    ...found,
    id: cluster.id,
    external_id: cluster.external_id,
    infra_id: cluster.infra_id,
    state: cluster.state,
    api_url: cluster.api_url,
    console_url: cluster.console_url,
    domain: [found.domain_prefix, found.base_dns_domain].filter(Boolean).join("."),
    current_version: cluster.release,
    delete_protection: cluster.delete_protection,
    properties: withoutMarkers(cluster.properties),
    ocm_properties: cluster.properties,
    private: found.hosted ? (found.aws_private_link ?? found.private) : found.private,
    no_cni: found.no_cni ?? false,
    ec2_metadata_http_tokens: (["optional", "required"] as const).find(
      (mode) => mode === found.ec2_metadata_http_tokens,
    ),
    aws_account_id: found.aws_account_id ?? first(written?.aws_account_id, account),
    availability_zones: first(written?.availability_zones, found.availability_zones),
    aws_subnet_ids: written ? undefined : found.aws_subnet_ids,
    proxy: reportedProxy(
      { ...found.proxy, additional_trust_bundle: found.additional_trust_bundle },
      written?.proxy,
    ),
    audit_log_arn: found.audit_log_arn ?? null,
    spot_termination_queue_url: found.spot_termination_queue_url ?? null,
    disable_workload_monitoring:
      isMonitoringOff || ifWritten(written?.disable_workload_monitoring, isMonitoringOff),

    fips: ifWritten(written?.fips, found.fips),
    disable_scp_checks: ifWritten(written?.disable_scp_checks, found.disable_scp_checks),
    external_auth_providers_enabled: ifWritten(
      written?.external_auth_providers_enabled,
      found.external_auth_providers_enabled,
    ),
    kms_key_arn: ifWritten(written?.kms_key_arn, found.kms_key_arn),
    etcd_kms_key_arn: ifWritten(written?.etcd_kms_key_arn, found.etcd_kms_key_arn),
    aws_billing_account_id: ifWritten(written?.aws_billing_account_id, found.aws_billing_account_id),
    aws_additional_infra_security_group_ids: written
      ? undefined
      : found.aws_additional_infra_security_group_ids,
    aws_additional_control_plane_security_group_ids: written
      ? undefined
      : found.aws_additional_control_plane_security_group_ids,
    registry_config: ifWritten(
      written?.registry_config,
      reportedRegistries(found.registry_config, written?.registry_config),
    ),
    auto_node: ifWritten(
      written?.auto_node,
      auto_node_role_arn ? { mode: "enabled" as const, role_arn: auto_node_role_arn } : null,
    ),
    private_hosted_zone: ifWritten(
      written?.private_hosted_zone,
      zone && zoneRole ? { id: zone, role_arn: zoneRole } : undefined,
    ),
    shared_vpc: ifWritten(
      written?.shared_vpc,
      zone && zoneRole && vpce_role_arn
        ? {
            ingress_private_hosted_zone_id: zone,
            internal_communication_private_hosted_zone_id: found.internal_zone_id,
            route53_role_arn: zoneRole,
            vpce_role_arn,
          }
        : undefined,
    ),
    sts: sts && {
      ...sts,
      oidc_config_id: ifWritten(written?.sts?.oidc_config_id, sts.oidc_config_id),
      oidc_endpoint_url: sts.oidc_endpoint_url?.replace(/^https:\/\//, ""),
    },

    // The default pool's size changes with the pool, so what it was created with cannot be told.
    replicas: undefined,
    compute_machine_type: undefined,
    worker_disk_size: undefined,
    default_mp_labels: undefined,
  };
}

export type Reported = ReturnType<typeof reported>;

/** A further request about a cluster that is there. Its failure is only a warning, and leaves the stored value. */
function unlessFailed<T>(context: HandlerContext, path: string, request: Promise<T>): Promise<T | undefined> {
  return request.catch((error: unknown) => {
    context.signal.throwIfAborted();
    context.warn(`Could not read ${path}. The next refresh tries again.\n${messageOf(error)}`, { path });
    return undefined;
  });
}

/** The proxy, without the domains that OCM adds to `no_proxy` in a cluster that has no egress. */
export async function ownProxy(
  context: HandlerContext,
  found: Reported,
  written?: Values,
): Promise<Reported["proxy"]> {
  const { proxy, id, ocm_properties } = found;
  if (ocm_properties.zero_egress !== "true" || !proxy?.no_proxy) return proxy;
  const added = await unlessFailed(context, "proxy", listDirectDomains(context, id));
  if (!added) return { ...proxy, no_proxy: written?.proxy?.no_proxy };
  const own = written?.proxy?.no_proxy?.split(",").map((domain) => domain.trim()) ?? [];
  // Older clusters were also given their account's own image registry.
  const registry = `${found.aws_account_id ?? written?.aws_account_id}.dkr.ecr.`;
  const isAdded = (domain: string): boolean =>
    added.includes(domain) || domain.replace(/^\./, "").startsWith(registry);
  const domains = proxy.no_proxy.split(",").filter((domain) => own.includes(domain) || !isAdded(domain));
  return { ...proxy, no_proxy: domains.join(",") };
}

/** The same as `reported`, with what takes further requests. */
export async function reportedInFull(context: HandlerContext, cluster: RosaCluster, written?: Values) {
  const found = reported(cluster, written);
  const { id, sts, hosted } = found;
  // The first thumbprint stays, since IAM was given that one.
  const issuer = written?.sts?.thumbprint ? undefined : sts?.oidc_endpoint_url;
  const [proxy, forwarders, thumbprint, delete_protection] = await Promise.all([
    ownProxy(context, found, written),
    hosted ? unlessFailed(context, "log_forwarder_ids", listLogForwarderIds(context, id)) : undefined,
    issuer && thumbprintOf(context, `https://${issuer}`, ["sts", "thumbprint"]),
    found.delete_protection ?? unlessFailed(context, "delete_protection", getDeleteProtection(context, id)),
  ]);
  const log_forwarder_ids = forwarders?.length === 0 ? null : forwarders;
  return { ...found, proxy, delete_protection, log_forwarder_ids, sts: sts && { ...sts, thumbprint } };
}
