import { ProviderError } from "terrasmith";
import {
  hasStarted,
  hasStopped,
  listUpgrades,
  removeUpgrade,
  type Upgradable,
} from "../../shared/ocm/api/upgrade-policies.js";
import { scheduleWithGates } from "../../shared/ocm/common/upgrades.js";
import type { HandlerContext } from "../../shared/ocm/common/waits.js";

interface Wanted {
  readonly release: string;
  /** The release that runs now. Asking for it only cancels what is scheduled. */
  readonly running: string | undefined;
  /** The value of `upgrade_acknowledgements_for`. */
  readonly acknowledged: string | undefined;
}

/**
 * Leaves an upgrade to `release` as the only one that is scheduled. Recurring schedules stay.
 * Safe to repeat: it picks up a policy that an earlier run made.
 */
export async function reconcileUpgrade(
  context: HandlerContext,
  subject: Upgradable,
  { release, running, acknowledged }: Wanted,
): Promise<void> {
  const upgrades = (await listUpgrades(context, subject)).filter(({ state }) => state !== "completed");
  const started = upgrades.find(hasStarted);
  if (started?.release === release) return;
  if (started) {
    throw new ProviderError(
      `The upgrade of ${subject.name} to ${started.release} has started, and cannot be cancelled. Let it finish first.`,
      { path: "version" },
    );
  }
  const kept = upgrades.find(
    (upgrade) => upgrade.release === release && !hasStopped(upgrade) && !upgrade.isFarOff,
  );
  for (const other of upgrades.filter((upgrade) => upgrade !== kept)) {
    await removeUpgrade(context, subject, other.id);
    if (!hasStopped(other))
      context.warn(`The scheduled upgrade of ${subject.name} to ${other.release} was cancelled.`);
  }
  if (!kept && release !== running) await scheduleWithGates(context, subject, release, acknowledged);
}
