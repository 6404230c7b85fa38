import { ProviderError } from "terrasmith";
import { getAvailableUpgrades } from "../../api/catalog.js";
import type { Cluster } from "../../api/cluster-model.js";
import { patchCluster, requireCluster } from "../../api/clusters.js";
import { isRefused } from "../../api/errors.js";
import {
  hasStopped,
  listUpgrades,
  removeUpgrade,
  type Upgrade,
  wholeCluster,
} from "../../api/upgrade-policies.js";
import { isOlder, parseVersion, type Version, versionId } from "../../api/version.js";
import { scheduleWithGates, waitForUpgrade } from "../upgrades.js";
import type { HandlerContext } from "../waits.js";

export interface UpgradeSettings {
  readonly version: string;
  readonly upgrade_acknowledgements_for?: string;
}

function targetOf(version: string): Version {
  const target = parseVersion(version);
  if (!target) throw new ProviderError(`"${version}" is not the id of a version.`, { path: "version" });
  return target;
}

function hasReached(cluster: Cluster, version: string): boolean {
  return parseVersion(cluster.version) !== undefined && !isOlder(cluster.version, version);
}

/** Whether the upgrade to `target` is among these already. One to another release is refused. */
function isUnderWay(id: string, upgrades: Upgrade[], target: Version): boolean {
  const live = upgrades.find((upgrade) => !hasStopped(upgrade) && upgrade.state !== "completed");
  if (!live || live.release === target.release) return live !== undefined;
  throw new ProviderError(
    `Cluster ${id} already has an upgrade to ${live.release}, which is ${live.state}. ` +
      "Let it finish, or cancel it in the OCM console.",
    { path: "version" },
  );
}

/** Refuses, at plan, a version that the cluster cannot move to. */
export async function assertUpgradable(context: HandlerContext, id: string, version: string): Promise<void> {
  const target = targetOf(version);
  const { channelGroup } = target;
  const cluster = await requireCluster(context, id);
  const running = parseVersion(cluster.version);
  if (!running) return;

  const available =
    running.channelGroup === channelGroup
      ? (cluster.available_upgrades ?? (await getAvailableUpgrades(context, versionId(running))) ?? [])
      : await getAvailableUpgrades(context, versionId({ ...running, channelGroup }));
  if (!available) {
    throw new ProviderError(
      `Cluster ${id} cannot move to channel group ${channelGroup}, which does not have ${running.release}.`,
      { path: "version" },
    );
  }
  if (hasReached(cluster, version) || isUnderWay(id, await listUpgrades(context, wholeCluster(id)), target))
    return;
  if (available.includes(target.release)) return;
  const choices = available.map((release) => versionId({ release, channelGroup })).join(", ") || "none";
  throw new ProviderError(
    `${version} is not an available upgrade for cluster ${id}, which runs ${cluster.version}. Available: ${choices}.`,
    { path: "version" },
  );
}

/**
 * Moves the cluster to the version's channel group and schedules its upgrade, or else leaves it as it was.
 * Gives whether there is an upgrade to wait for. Safe to repeat: it picks up a policy that an earlier run made.
 */
export async function startUpgrade(
  context: HandlerContext,
  cluster: Cluster,
  settings: UpgradeSettings,
): Promise<boolean> {
  const { id } = cluster;
  const target = targetOf(settings.version);
  const isDue = !hasReached(cluster, settings.version);
  const upgrades = isDue ? await listUpgrades(context, wholeCluster(id)) : [];
  const needsPolicy = isDue && !isUnderWay(id, upgrades, target);

  const oldGroup = parseVersion(cluster.version)?.channelGroup ?? target.channelGroup;
  const moveTo = async (channel_group: string): Promise<void> => {
    if (oldGroup !== target.channelGroup) await patchCluster(context, id, { version: { channel_group } });
  };
  await moveTo(target.channelGroup);
  if (!needsPolicy) return isDue;
  try {
    for (const stopped of upgrades.filter(hasStopped))
      await removeUpgrade(context, wholeCluster(id), stopped.id);
    await scheduleWithGates(context, wholeCluster(id), target.release, settings.upgrade_acknowledgements_for);
    return true;
  } catch (error) {
    // After any other error the policy may exist, and needs the new group.
    if (error instanceof ProviderError || isRefused(error)) await moveTo(oldGroup);
    throw error;
  }
}

export function waitUntilUpgraded(context: HandlerContext, id: string, version: string): Promise<void> {
  return waitForUpgrade(context, wholeCluster(id), {
    release: targetOf(version).release,
    isDone: async () => hasReached(await requireCluster(context, id), version),
  });
}
