import { ProviderError } from "terrasmith";
import { getAvailableUpgrades } from "../../../shared/ocm/api/catalog.js";
import type { Cluster } from "../../../shared/ocm/api/cluster-model.js";
import { patchCluster, requireCluster } from "../../../shared/ocm/api/clusters.js";
import { isRefused } from "../../../shared/ocm/api/errors.js";
import {
  agreeToGate,
  hasStopped,
  listUpgrades,
  missingGates,
  removeUpgrade,
  scheduleUpgrade,
  type Upgrade,
} from "../../../shared/ocm/api/upgrade-policies.js";
import { isOlder, parseVersion, type Version, versionId } from "../../../shared/ocm/api/version.js";
import { type HandlerContext, polling } from "../../../shared/ocm/common/waits.js";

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
  if (hasReached(cluster, version) || isUnderWay(id, await listUpgrades(context, id), target)) return;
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
  const upgrades = isDue ? await listUpgrades(context, id) : [];
  const needsPolicy = isDue && !isUnderWay(id, upgrades, target);

  const oldGroup = parseVersion(cluster.version)?.channelGroup ?? target.channelGroup;
  const moveTo = async (channel_group: string): Promise<void> => {
    if (oldGroup !== target.channelGroup) await patchCluster(context, id, { version: { channel_group } });
  };
  await moveTo(target.channelGroup);
  if (!needsPolicy) return isDue;
  try {
    for (const stopped of upgrades.filter(hasStopped)) await removeUpgrade(context, id, stopped.id);
    await schedule(context, id, target, settings);
    return true;
  } catch (error) {
    // After any other error the policy may exist, and needs the new group.
    if (error instanceof ProviderError || isRefused(error)) await moveTo(oldGroup);
    throw error;
  }
}

async function schedule(
  context: HandlerContext,
  id: string,
  target: Version,
  settings: UpgradeSettings,
): Promise<void> {
  try {
    await scheduleUpgrade(context, id, target.release);
  } catch (error) {
    const gates = missingGates(error);
    if (gates.length === 0) throw error;
    const notices = gates.filter(({ stsOnly }) => !stsOnly).map(({ description }) => `- ${description}`);
    if (notices.length > 0 && settings.upgrade_acknowledgements_for !== target.minor) {
      throw new ProviderError(
        `The upgrade to ${target.release} needs your agreement:\n${notices.join("\n")}\n` +
          `To agree, set upgrade_acknowledgements_for = "${target.minor}".`,
        { path: "version" },
      );
    }
    for (const gate of gates) await agreeToGate(context, id, gate.id);
    await scheduleUpgrade(context, id, target.release);
  }
}

export async function waitUntilUpgraded(context: HandlerContext, id: string, version: string): Promise<void> {
  const target = targetOf(version);
  // Once started, an upgrade cannot be cancelled, and its policy may go before the new version shows.
  let hasStarted = false;
  await context.waitFor(
    `cluster ${id} to run ${target.release}`,
    async ({ notYet }) => {
      // A policy goes away when it is done, so it is read before the cluster.
      const upgrade = (await listUpgrades(context, id)).find(({ release }) => release === target.release);
      if (hasReached(await requireCluster(context, id), version)) return true;
      const subject = `The upgrade of cluster ${id} to ${target.release}`;
      if (!upgrade && hasStarted) {
        return notYet(`${subject} has ended, but the cluster does not report it yet.`);
      }
      if (!upgrade) throw new Error(`${subject} was removed elsewhere. Apply again to schedule it anew.`);
      hasStarted ||= ["started", "delayed", "completed"].includes(upgrade.state);
      const status = `${subject} is in state "${upgrade.state}". ${upgrade.description}`.trim();
      if (hasStopped(upgrade)) throw new Error(`${status} Apply again to schedule it anew.`);
      return notYet(`${status} It goes on: apply again to keep waiting.`);
    },
    polling,
  );
}
