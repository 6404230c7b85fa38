import { setDeleteProtection } from "../../../shared/ocm/api/clusters.js";
import { isTransient } from "../../../shared/ocm/api/errors.js";
import { controlPlane, wholeCluster } from "../../../shared/ocm/api/upgrade-policies.js";
import { isOlderRelease, versionId } from "../../../shared/ocm/api/version.js";
import { recordOwnership, visibleProperties } from "../../../shared/ocm/common/cluster/properties.js";
import { proxyPatch } from "../../../shared/ocm/common/cluster/proxy.js";
import { waitForUpgrade } from "../../../shared/ocm/common/upgrades.js";
import type { Settings } from "../../api/rosa-cluster-json.js";
import { isOffered, patchRosaCluster, requireRosaCluster } from "../../api/rosa-clusters.js";
import { reconcileUpgrade } from "../upgrade.js";
import { classicAttributes } from "./classic.js";
import { autoNodeSettings } from "./create.js";
import { hostedAttributes } from "./hosted.js";
import { patchedProperties } from "./properties.js";
import { registrySettings } from "./registries.js";
import { ownProxy, type Reported, reported } from "./report.js";
import type { ClusterContext, Values } from "./values.js";
import { assertAvailable, releaseOf } from "./versions.js";
import { timeoutOf, waitForReady } from "./waits.js";

interface Updating extends ClusterContext {
  readonly config: Values;
  readonly plan: Values;
  readonly state: Values & { readonly id: string };
  changed(name: string): boolean;
  checkpoint(values: Pick<Values, "delete_protection" | "version">): void;
}

/** Changes a cluster in place. What was sent is taken from OCM's reply, so a change that it ignored is an error. */
export async function updateCluster(context: Updating, hosted: boolean): Promise<Partial<Reported>> {
  const { config, plan, state, privateState, changed } = context;
  const { id } = state;
  const { delete_protection = false } = plan;
  // This comes first and needs no ready cluster, so that a broken one can be made deletable.
  if (changed("delete_protection")) {
    // As in the origin, OCM's own failure to make the change is not tried again. An outage is.
    await setDeleteProtection(context, id, delete_protection, {
      retry: { when: (error) => isTransient(error) && error.status !== 500 },
    });
    context.checkpoint({ delete_protection });
  }

  const schema = hosted ? hostedAttributes : classicAttributes;
  const patches = Object.entries(patchesOf(context)).filter(
    ([name, patch]) => patch && name in schema && changed(name),
  );
  const release = releaseOf(plan.version);
  const waits = plan.wait_for_upgrade_complete && isOlderRelease(state.current_version, release);
  if (patches.length > 0 && state.state !== "ready")
    await waitForReady(context, id, { timeout: timeoutOf(undefined) });
  // The upgrade goes first, since only its request shows whether it needs the user's agreement.
  if (release && (waits || changed("version"))) await startUpgrade(context, release, hosted);
  // Whatever fails next, putting the version back must be a change, or the upgrade would not be cancelled.
  context.checkpoint({ version: plan.version });
  const settings: Settings = Object.assign({}, ...patches.map(([, patch]) => patch));
  const cluster = patches.length > 0 ? await patchRosaCluster(context, id, settings) : undefined;
  recordOwnership(privateState, config.properties);

  const current_version = release && waits ? await awaitUpgrade(context, release, hosted) : undefined;
  if (!cluster) return { current_version };
  const found = reported(cluster, plan);
  const after = {
    ...found,
    proxy: changed("proxy") ? await ownProxy(context, found, plan) : undefined,
    properties: visibleProperties(privateState, found.properties),
  };
  const sent = patches.flatMap(([name]) => followers[name] ?? name);
  return {
    ...Object.fromEntries(Object.entries(after).filter(([name]) => sent.includes(name))),
    current_version,
  };
}

/** The attributes that change with another. */
const followers: Record<string, string[]> = {
  channel: ["channel", "channel_group"],
  channel_group: ["channel", "channel_group"],
  properties: ["properties", "ocm_properties"],
};

/** What to send if an attribute has changed, by its name. The service clears a field that is sent empty. */
function patchesOf({ config, plan, state, privateState }: Updating): Record<string, Settings | undefined> {
  const { channel, channel_group, aws_billing_account_id } = plan;
  const { ocm_properties: all = {}, properties: stored = {} } = state;
  const properties = patchedProperties(privateState, { all, stored, configured: config.properties });
  return {
    channel: { channel },
    channel_group: channel_group ? { channel_group } : undefined,
    properties: properties && { properties },
    proxy: proxyPatch(plan.proxy, state.proxy),
    disable_workload_monitoring: { disable_workload_monitoring: plan.disable_workload_monitoring ?? false },
    aws_billing_account_id: aws_billing_account_id ? { aws_billing_account_id } : undefined,
    aws_additional_allowed_principals: {
      aws_additional_allowed_principals: plan.aws_additional_allowed_principals ?? [],
    },
    audit_log_arn: { audit_log_arn: plan.audit_log_arn ?? "" },
    spot_termination_queue_url: { spot_termination_queue_url: plan.spot_termination_queue_url ?? "" },
    registry_config: { registry_config: registrySettings(plan.registry_config) },
    auto_node: autoNodeSettings(plan),
  };
}

/** Schedules the upgrade to `release`, or takes back one that this resource asked for. */
async function startUpgrade(context: Updating, release: string, hosted: boolean): Promise<void> {
  const { plan, state } = context;
  const wasPending = isOlderRelease(state.current_version, releaseOf(state.version));
  if (!wasPending && !isOlderRelease(state.current_version, release)) return;

  const cluster = await waitForReady(context, state.id, { timeout: timeoutOf(undefined) });
  const { release: running, channel_group: channelGroup = "stable", available_upgrades = [] } = cluster;
  if (isOlderRelease(release, running)) return;
  if (release !== running) {
    assertAvailable(release, running, available_upgrades);
    if (!(await isOffered(context, versionId({ release, channelGroup }), hosted))) {
      assertAvailable(
        release,
        running,
        available_upgrades.filter((other) => other !== release),
      );
    }
  }
  const subject = (hosted ? controlPlane : wholeCluster)(state.id);
  await reconcileUpgrade(context, subject, {
    release,
    running,
    acknowledged: plan.upgrade_acknowledgements_for,
  });
}

/** Gives the release that the cluster runs in the end. */
async function awaitUpgrade(
  context: Updating,
  release: string,
  hosted: boolean,
): Promise<string | undefined> {
  const { id } = context.state;
  let running: string | undefined;
  await waitForUpgrade(context, (hosted ? controlPlane : wholeCluster)(id), {
    release,
    timeout: timeoutOf(context.plan.max_upgrade_wait_timeout_in_minutes, 360),
    async isDone() {
      running = (await requireRosaCluster(context, id)).release;
      return running !== undefined && !isOlderRelease(running, release);
    },
  });
  return running;
}
