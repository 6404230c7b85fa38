// `version` in state is what was last asked for, and `current_version` what the nodes run.
import { type PlanContext, ProviderError } from "terrasmith";
import { path, shape } from "terrasmith/http";
import type { Cluster } from "../../../shared/ocm/api/cluster-model.js";
import type { Connection, RequestContext } from "../../../shared/ocm/api/connection.js";
import { hasStopped, listUpgrades, nodePool } from "../../../shared/ocm/api/upgrade-policies.js";
import { isOlderRelease, versionId } from "../../../shared/ocm/api/version.js";
import { withClient } from "../../../shared/ocm/common/replacements.js";
import type { HandlerContext } from "../../../shared/ocm/common/waits.js";
import type { ChildId } from "../../api/collection.js";
import type { NodePool } from "../../api/pools.js";
import { hostedPools } from "../../common/pools/hosted.js";
import { reconcileUpgrade } from "../../common/upgrade.js";
import type { schema } from "./schema.js";

const refusal = (problem: string): ProviderError => new ProviderError(problem, { path: "version" });

function assertNoDowngrade({ id, release: running }: NodePool, release: string): void {
  if (!isOlderRelease(release, running)) return;
  throw refusal(`Machine pool "${id}" runs ${running}, and cannot be downgraded to ${release}.`);
}

/**
 * Refuses, at plan, a release that the pool cannot move to. OCM offers a pool none that is later than its control
 * plane's, which the same apply may raise, so such a release is only warned of.
 */
export async function assertUpgradable(
  context: PlanContext<typeof schema, Connection>,
  child: ChildId,
  release: string,
): Promise<void> {
  const service = await withClient(context);
  if (!service) return;
  const { pool, cluster } = await hostedPools.require(service, child);
  assertNoDowngrade(pool, release);
  if (release === pool.release || pool.available_upgrades.includes(release)) return;
  if (!isOlderRelease(cluster.release, release)) {
    const choices = pool.available_upgrades.join(", ") || "none";
    throw refusal(
      `${release} is not an available upgrade for machine pool "${pool.id}". Available: ${choices}.`,
    );
  }
  context.warn(`The control plane runs ${cluster.release}, and must reach ${release} before this pool can.`, {
    path: "version",
  });
}

/** Schedules the upgrade, or with the release that runs now cancels any. */
export async function upgradePool(
  context: HandlerContext,
  { id: cluster, channel_group: channelGroup = "stable" }: Cluster,
  pool: NodePool,
  { release, acknowledged }: { release: string; acknowledged: string | undefined },
): Promise<void> {
  assertNoDowngrade(pool, release);
  if (release !== pool.release) {
    const version = await context.client.find(path`/versions/${versionId({ release, channelGroup })}`, {
      shape: shape.object({ hosted_control_plane_enabled: shape.boolean().optional() }),
    });
    if (!version?.hosted_control_plane_enabled)
      throw refusal(`OCM does not offer ${release} for hosted clusters.`);
  }
  await reconcileUpgrade(context, nodePool(cluster, pool.id), {
    release,
    running: pool.release,
    acknowledged,
  });
}

/** Whether the upgrade that was asked for failed or was cancelled, so that the next plan must ask again. */
export async function hasLapsed(
  context: RequestContext,
  { cluster, version }: { cluster: string; version?: string | undefined },
  pool: NodePool,
): Promise<boolean> {
  if (!isOlderRelease(pool.release, version)) return false;
  const upgrades = await listUpgrades(context, nodePool(cluster, pool.id));
  return upgrades.every((upgrade) => upgrade.release !== version || hasStopped(upgrade));
}
