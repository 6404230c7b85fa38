import { randomInt } from "node:crypto";
import { messageOf } from "terrasmith";
import { versionId } from "../../../shared/ocm/api/version.js";
import { reportExisting } from "../../../shared/ocm/common/already-exists.js";
import { protect } from "../../../shared/ocm/common/cluster/create.js";
import { recordOwnership } from "../../../shared/ocm/common/cluster/properties.js";
import type { Settings } from "../../api/rosa-cluster-json.js";
import { createRosaCluster, patchRosaCluster } from "../../api/rosa-clusters.js";
import { hashPassword } from "../htpasswd.js";
import { markers } from "./properties.js";
import { registrySettings } from "./registries.js";
import { reported, reportedInFull } from "./report.js";
import { assertTrusted } from "./trust.js";
import type { ClusterContext, Values } from "./values.js";
import { assertInstallable, channelGroupOf } from "./versions.js";
import { timeoutOf, waitForReady } from "./waits.js";

interface Creating extends ClusterContext {
  readonly plan: Values & { readonly name: string };
  checkpoint(values: { id: string; state: string }): void;
}

/** Creates a cluster, waits for as much as is asked, and then sets what OCM takes only afterwards. */
export async function createCluster(context: Creating, hosted: boolean) {
  const { plan } = context;
  await assertInstallable(context, plan, hosted);
  await assertTrusted(context, plan);
  const admin = adminOf(plan);
  if (admin) context.redact(admin.password);
  const hashed = admin && { username: admin.username, hashed_password: await hashPassword(admin.password) };
  if (hashed) context.redact(hashed.hashed_password);

  let cluster = await createRosaCluster(context, {
    settings: { ...settingsOf(plan, hosted), name: plan.name },
    admin: hashed,
    logForwarders: plan.log_forwarders_at_cluster_creation,
  }).catch(reportExisting(`Cluster "${plan.name}"`, plan.name));
  const { id } = cluster;
  recordOwnership(context.privateState, plan.properties);
  const own = {
    admin_credentials: admin && {
      ...admin,
      password: plan.admin_credentials_wo ? undefined : admin.password,
    },
    // These are set last, or hold more than was planned.
    auto_node: plan.auto_node,
    ...(plan.properties && { properties: plan.properties }),
  };
  const progress = { ...reported(cluster, plan), ...own, proxy: undefined, delete_protection: undefined };
  context.checkpoint(progress);

  if (plan.wait_for_create_complete) {
    const timeout = timeoutOf(
      plan.max_cluster_wait_timeout_in_minutes ?? plan.max_hcp_cluster_wait_timeout_in_minutes,
    );
    cluster = await waitForReady(context, id, {
      timeout,
      seen: (state) => context.checkpoint({ id, state }),
    });
  }
  if (plan.wait_for_std_compute_nodes_complete) {
    const timeout = timeoutOf(plan.max_machinepool_wait_timeout_in_minutes);
    cluster = await waitForReady(context, id, { timeout, withNodes: true });
  }
  if (plan.auto_node) {
    // An error would taint a sound cluster.
    await patchRosaCluster(context, id, autoNodeSettings(plan)).catch((error: unknown) => {
      const message = `AutoNode is not on yet in cluster ${id}. Apply again to switch it on.\n${messageOf(error)}`;
      context.warn(message, { path: "auto_node" });
    });
  }
  if (plan.delete_protection) await protect(context, id);
  const delete_protection = plan.delete_protection ?? cluster.delete_protection ?? false;
  return { ...(await reportedInFull(context, { ...cluster, delete_protection }, plan)), ...own };
}

export function autoNodeSettings({ auto_node }: Values): Settings {
  return { auto_node_mode: auto_node?.mode, auto_node_role_arn: auto_node?.role_arn };
}

function settingsOf(plan: Values, hosted: boolean): Settings {
  const { version, proxy = {}, sts, private_hosted_zone: zone, shared_vpc: vpc } = plan;
  const { additional_trust_bundle, ...urls } = proxy;
  const zones = hosted ? (plan.availability_zones?.length ?? 1) : plan.multi_az ? 3 : 1;
  const fewest = Math.max(zones, 2);
  const { min_replicas = fewest, max_replicas = Math.max(min_replicas, fewest) } = plan;
  const settings: Settings = {
    ...plan,
    hosted: hosted || undefined,
    multi_az: hosted || (plan.multi_az ?? false),
    ccs_enabled: true,
    properties: { ...markers, ...plan.properties },
    version_id: version && versionId({ release: version, channelGroup: channelGroupOf(plan) }),
    private: plan.private ?? false,
    aws_private_link: (hosted ? plan.private : plan.aws_private_link) ?? false,
    ec2_metadata_http_tokens: plan.ec2_metadata_http_tokens ?? "optional",
    no_cni: plan.no_cni || undefined,
    external_auth_providers_enabled: plan.external_auth_providers_enabled || undefined,
    replicas: plan.autoscaling_enabled ? undefined : (plan.replicas ?? fewest),
    autoscaling: plan.autoscaling_enabled
      ? { kind: "MachinePoolAutoscaling", min_replicas, max_replicas }
      : undefined,
    proxy: Object.values(urls).some(Boolean) ? urls : undefined,
    additional_trust_bundle,
    registry_config: plan.registry_config && registrySettings(plan.registry_config),
    sts: sts && { ...sts, oidc_endpoint_url: undefined, oidc_config_id: sts.oidc_config_id || undefined },
    hosted_zone_id: zone?.id ?? vpc?.ingress_private_hosted_zone_id,
    hosted_zone_role_arn: zone?.role_arn ?? vpc?.route53_role_arn,
    internal_zone_id: vpc?.internal_communication_private_hosted_zone_id,
    vpce_role_arn: vpc?.vpce_role_arn,
  };
  // Modules pass empty values for what is unset. Left out, they let OCM choose.
  const isEmpty = (value: unknown): boolean => value === "" || (Array.isArray(value) && value.length === 0);
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => !isEmpty(value)));
}

function adminOf(plan: Values): { username: string; password: string } | undefined {
  const given = plan.admin_credentials_wo ?? plan.admin_credentials;
  if (!given && !plan.create_admin_user) return undefined;
  return { username: given?.username ?? "cluster-admin", password: given?.password ?? randomPassword() };
}

/** Over 128 bits, in groups with each kind of character that OCM asks for, and none that look alike. */
function randomPassword(): string {
  const kinds = ["ABCDEFGHJKLMNPQRSTUVWXYZ", "abcdefghijkmnpqrstuvwxyz", "23456789"];
  const pick = (letters: string): string => letters.charAt(randomInt(letters.length));
  const group = (): string => [...kinds, ...Array(4).fill(kinds.join(""))].map(pick).join("");
  return Array.from({ length: 4 }, group).join("-");
}
