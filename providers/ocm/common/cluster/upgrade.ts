import { ProviderError } from "terrasmith";
import type { Cluster } from "../../api/cluster-model.js";
import { patchCluster, requireCluster } from "../../api/clusters.js";
import {
  agreeToGate,
  hasStopped,
  listUpgrades,
  missingGates,
  removeUpgrade,
  scheduleUpgrade,
} from "../../api/upgrade-policies.js";
import { isOlder, parseVersion, type Version } from "../../api/version.js";
import { type HandlerContext, polling } from "./waits.js";

export interface UpgradeSettings {
  readonly version: string;
  readonly upgrade_acknowledgements_for?: string;
  readonly wait?: boolean;
}

/** Safe to repeat: it picks up a policy that an earlier run made. */
export async function upgrade(
  context: HandlerContext,
  cluster: Cluster,
  settings: UpgradeSettings,
): Promise<void> {
  const { id } = cluster;
  const target = parseVersion(settings.version);
  if (!target) {
    throw new ProviderError(`"${settings.version}" is not the id of a version.`, { path: "version" });
  }

  const running = parseVersion(cluster.version);
  if (running && running.channelGroup !== target.channelGroup) {
    await patchCluster(context, id, { version: { channel_group: target.channelGroup } });
  }
  if (hasReached(cluster, settings.version)) return;

  const upgrades = await listUpgrades(context, id);
  const live = upgrades.find((upgrade) => !hasStopped(upgrade) && upgrade.state !== "completed");
  if (live && live.release !== target.release) {
    throw new ProviderError(
      `Cluster ${id} already has an upgrade to ${live.release}, which is ${live.state}. ` +
        "Let it finish, or cancel it in the OCM console.",
      { path: "version" },
    );
  }
  if (!live) {
    for (const stopped of upgrades.filter(hasStopped)) await removeUpgrade(context, id, stopped.id);
    await schedule(context, id, target, settings);
  }
  if (settings.wait ?? true) await waitUntilUpgraded(context, id, target, settings.version);
}

function hasReached(cluster: Cluster, version: string): boolean {
  return parseVersion(cluster.version) !== undefined && !isOlder(cluster.version, version);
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
    if (settings.upgrade_acknowledgements_for !== target.minor) {
      const notices = gates.map(({ description }) => `- ${description}`).join("\n");
      throw new ProviderError(
        `The upgrade to ${target.release} needs your agreement:\n${notices}\n` +
          `To agree, set upgrade_acknowledgements_for = "${target.minor}".`,
        { path: "version" },
      );
    }
    for (const gate of gates) await agreeToGate(context, id, gate.id);
    await scheduleUpgrade(context, id, target.release);
  }
}

async function waitUntilUpgraded(
  context: HandlerContext,
  id: string,
  target: Version,
  version: string,
): Promise<void> {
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
