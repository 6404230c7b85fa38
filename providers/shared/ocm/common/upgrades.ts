// Scheduling and awaiting an upgrade, of a cluster, a hosted control plane or a node pool.
import { ProviderError } from "terrasmith";
import {
  agreeToGate,
  hasStarted,
  hasStopped,
  listMissingGates,
  listUpgrades,
  scheduleUpgrade,
  type Upgradable,
} from "../api/upgrade-policies.js";
import { type HandlerContext, polling } from "./waits.js";

/** Agrees to an upgrade's gates and schedules it. `acknowledged` is `upgrade_acknowledgements_for`. */
export async function scheduleWithGates(
  context: HandlerContext,
  subject: Upgradable,
  release: string,
  acknowledged: string | undefined,
): Promise<void> {
  const gates = await listMissingGates(context, subject, release);
  const notices = gates.filter(({ stsOnly }) => !stsOnly).map(({ description }) => `- ${description}`);
  const minor = release.split(".", 2).join(".");
  if (notices.length > 0 && acknowledged?.trim() !== minor) {
    throw new ProviderError(
      `The upgrade to ${release} needs your agreement:\n${notices.join("\n")}\n` +
        `To agree, set upgrade_acknowledgements_for = "${minor}".`,
      { path: "version" },
    );
  }
  for (const gate of gates) await agreeToGate(context, subject.cluster, gate.id);
  await scheduleUpgrade(context, subject, release);
}

interface UpgradeWait {
  readonly release: string;
  /** Whether the subject runs the release, or a later one. */
  isDone(): Promise<boolean>;
  /** Milliseconds. By default the operation's own. */
  readonly timeout?: number;
}

/** Waits until a scheduled upgrade is done. One that fails or is removed ends the wait with an error. */
export async function waitForUpgrade(
  context: HandlerContext,
  subject: Upgradable,
  { release, isDone, timeout }: UpgradeWait,
): Promise<void> {
  // Once started, an upgrade cannot be cancelled, and its policy may go before the new version shows.
  let wasStarted = false;
  await context.waitFor(
    `${subject.name} to run ${release}`,
    async ({ notYet }) => {
      // A policy goes away when it is done, so it is read before the version.
      const upgrade = (await listUpgrades(context, subject)).find((found) => found.release === release);
      if (await isDone()) return true;
      const what = `The upgrade of ${subject.name} to ${release}`;
      if (!upgrade && wasStarted) return notYet(`${what} has ended, but the cluster does not report it yet.`);
      if (!upgrade) throw new Error(`${what} was removed elsewhere. Apply again to schedule it anew.`);
      wasStarted ||= hasStarted(upgrade);
      const status = `${what} is in state "${upgrade.state}". ${upgrade.description}`.trim();
      if (hasStopped(upgrade)) throw new Error(`${status} Apply again to schedule it anew.`);
      return notYet(`${status} It goes on: apply again to keep waiting.`);
    },
    { ...polling, timeout },
  );
}
