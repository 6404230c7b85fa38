import type { Context } from "terrasmith";
import { InMaintenance, isConnectionFailure, mayHaveArrived, NotYet } from "../../api/failures.js";
import { ApplyMode } from "../../api/generated/machine.js";
import type { Session } from "../../common/node-session.js";

const WIRE_MODES = { auto: "AUTO", reboot: "REBOOT", no_reboot: "NO_REBOOT", staged: "STAGED" } as const;

type Mode = keyof typeof WIRE_MODES;

/** Sends a configuration, and returns the mode that was used. It does not wait for a reboot to end. */
export async function configureNode(
  { client, until }: Session,
  { text, mode, isUpdate }: { text: string; mode: Mode | "staged_if_needing_reboot"; isUpdate: boolean },
  { warn }: Context,
): Promise<Mode> {
  const { chosen, reply } = await until(`node ${client.name} to take its configuration`, async () => {
    if (mode !== "staged_if_needing_reboot") {
      return { chosen: mode, reply: await client.apply(text, WIRE_MODES[mode]) };
    }
    const trial = await client.apply(text, "AUTO", true);
    if (trial.wasBlank) return { chosen: "auto" as const, reply: trial };
    const chosen: Mode = trial.mode === ApplyMode.NO_REBOOT ? "auto" : "staged";
    return { chosen, reply: await client.apply(text, chosen === "auto" ? "NO_REBOOT" : "STAGED") };
  });

  for (const warning of reply.warnings) warn(`Node ${client.name} warns: ${warning}`);
  if (reply.wasBlank && isUpdate) {
    warn(`Node ${client.name} was in maintenance mode, and was configured over unverified TLS.`);
  }
  if (chosen === "staged" && mode !== "staged") {
    warn(`The change needs a reboot, so it is staged. Reboot node ${client.name} to apply it.`);
  }
  return chosen;
}

/** Resets a node and waits until it has gone down: a graceful reset drains it first, and may give up. */
export async function resetNode(
  { client, until }: Session,
  options: { graceful: boolean; reboot: boolean },
): Promise<void> {
  const isWiped = (error: unknown): boolean => error instanceof InMaintenance && error.isTarget;
  let uncertain = false;
  try {
    await until(`node ${client.name} to accept a reset`, async () => {
      try {
        await client.reset(options);
      } catch (error) {
        uncertain ||= mayHaveArrived(error);
        if (!isWiped(error)) throw error;
      }
    });
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    throw new Error(
      `${error.message}\n${uncertain ? "The request may have arrived, and the node may have halted. " : ""}` +
        "To destroy this resource without a reset, first apply on_destroy = { reset = false }.",
    );
  }

  await until(`node ${client.name} to go down for its reset`, async () => {
    // Only a new handshake shows that the node has lost its identity.
    client.close();
    try {
      await client.services();
    } catch (error) {
      if (error instanceof NotYet || isConnectionFailure(error)) return;
      throw error;
    }
    throw new NotYet("It is still running. talosctl dmesg shows whether it could drain and leave etcd.");
  });
}
