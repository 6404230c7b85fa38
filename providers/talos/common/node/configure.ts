// Sends a machine configuration to a node, in its turn.
import { ProviderError } from "terrasmith";
import { GrpcError } from "../../../shared/net/transport.js";
import { isBlank, isTransient } from "../../api/failures.js";
import { ApplyMode, type ApplyReply_Item } from "../../api/generated/machine.js";
import { Ownership } from "../../api/ownership.js";
import { type Configs, readConfigs } from "../../api/resources.js";
import { minorOf } from "../../api/versions.js";
import type { Vitals } from "../../api/vitals.js";
import { awaitReboot, awaitSettled, endTurn, look, quorumGate, takeTurn } from "../rollout/turn.js";
import { unlessWiped, type Work } from "../rollout/work.js";
import { handBack } from "./hand-back.js";

const WIRE_MODES = { auto: "AUTO", reboot: "REBOOT", no_reboot: "NO_REBOOT", staged: "STAGED" } as const;

export type Mode = keyof typeof WIRE_MODES;

export interface Delivery {
  /** The text to send, given those that the node has, unless it is blank. */
  compose(configs: Configs | undefined): string;
  readonly mode: Mode | "staged_if_needing_reboot";
  /** The resource's mark, if it is new to this node and so takes it over. */
  readonly newOwner: string | undefined;
}

export interface Delivered {
  readonly mode: Mode;
  /** The node's, if it was taken over. A blank node has none yet. */
  readonly identity: string | undefined;
}

/**
 * Waits until the node answers, and gives it its first configuration if it is blank. That takes no turn: a blank node
 * serves nothing. `beforeSending` may refuse, since nothing proves that a blank node is the one that was meant.
 */
export function configureIfBlank(
  work: Work,
  { compose }: Delivery,
  beforeSending: () => Promise<void>,
): Promise<boolean> {
  const { client, until, rollout, task } = work;
  let mayBeSent = false;
  return until(`node ${client.name} to take its configuration`, async () => {
    const vitals = await look(work).catch((error: unknown) => {
      if (!isBlank(error)) throw error;
    });
    rollout.update(task, { isMissing: false });
    if (vitals && !mayBeSent) rollout.newcomers.delete(task.name);
    if (vitals) return false;
    if (!mayBeSent) await beforeSending();
    mayBeSent = true;
    passOnWarnings(work, await client.applyToBlank(compose(undefined)));
    endTurn(work);
    return true;
  });
}

/** Changes a configured node, and waits for what that sets off. Only `alwaysWaits` does so without rolling updates. */
export async function reconfigure(
  work: Work,
  delivery: Delivery,
  { alwaysWaits = false } = {},
): Promise<Delivered> {
  const { client, rollout, task, context } = work;
  const until = <T>(attempt: () => Promise<T>): Promise<T> =>
    work.until(`node ${client.name} to take its configuration`, unlessWiped(attempt));
  const { mode, reboots } = await until(() => chooseMode(work, delivery));
  const before = await takeTurn(work, reboots ? quorumGate(work) : undefined);

  const ownership = new Ownership(client);
  const { newOwner } = delivery;
  let previous: { owner: string | undefined } | undefined;
  let differs = false;

  async function send(): Promise<ApplyReply_Item> {
    // After a lost reply, the node may be on its way down, or back already.
    const hasRebooted = task.isTouched && (await look(work)).bootId !== before.bootId;
    // The mark goes first, because the configuration may reboot the node.
    if (newOwner) {
      await ownership.inspect();
      previous ??= { owner: ownership.owner };
      await ownership.mark(newOwner);
    }
    const configs = await readConfigs(client);
    const text = delivery.compose(configs);
    differs ||= text !== configs.active;
    const isAsked = delivery.mode === "staged_if_needing_reboot" && mode === "auto";
    const wasTouched = task.isTouched;
    task.isTouched = true;
    return client
      .apply(text, isAsked ? "NO_REBOOT" : WIRE_MODES[hasRebooted && mode === "reboot" ? "auto" : mode])
      .catch((error: unknown) => {
        if (!isTransient(error) && error instanceof GrpcError) task.isTouched = wasTouched;
        throw error;
      });
  }

  let identity: string | undefined;
  const reply = await until(send)
    .finally(() => {
      identity = ownership.identity;
      ownership.release();
    })
    .catch(async (error: unknown) => {
      // Nothing will be stored, so whoever managed the node still does.
      if (newOwner && previous) await handBack(work.access, { from: newOwner, to: previous.owner }, context);
      throw explained(error);
    });
  passOnWarnings(work, reply);
  if (delivery.mode === "staged_if_needing_reboot") explainChoice(work, mode, before);

  const hasPeers = task.role === "worker" || (before.members?.length ?? 0) > 1;
  if (rollout.settings.isOn || alwaysWaits) {
    if (reply.mode === ApplyMode.REBOOT) await awaitReboot(work, before);
    else if (reboots || (differs && mode !== "staged" && hasPeers && rollout.limits(task.role)))
      await awaitSettled(work, before);
  }
  endTurn(work);
  return { mode, identity };
}

/** Asks the node whether the change needs a reboot, where the mode leaves that to it. */
async function chooseMode(
  { client }: Work,
  { mode, compose }: Delivery,
): Promise<{ mode: Mode; reboots: boolean }> {
  if (mode !== "auto" && mode !== "staged_if_needing_reboot") return { mode, reboots: mode === "reboot" };
  const trial = await client.apply(compose(await readConfigs(client)), "AUTO", true);
  const reboots = trial.mode === ApplyMode.REBOOT;
  return mode === "auto" ? { mode, reboots } : { mode: reboots ? "staged" : "auto", reboots: false };
}

function explainChoice({ client, context: { warn } }: Work, mode: Mode, { version }: Vitals): void {
  if (mode === "staged") {
    warn(`The change needs a reboot, so it is staged. Reboot node ${client.name} to apply it.`);
  } else if (minorOf(version) >= 14) {
    warn(
      `Node ${client.name} took the change at once, without a reboot.\n` +
        "From Talos 1.14 a node does not say whether a change needs one. If Talos's documentation says that this one does, reboot the node.",
      { path: "apply_mode" },
    );
  }
}

function passOnWarnings({ client, context }: Work, { warnings }: ApplyReply_Item): void {
  for (const warning of warnings) context.warn(`Node ${client.name} warns: ${warning}`);
}

function explained(error: unknown): unknown {
  if (!(error instanceof GrpcError) || !/REBOOT mode is not supported/.test(error.details)) return error;
  return new ProviderError(
    'From Talos 1.14 a node refuses apply_mode = "reboot". Use "auto", and the action talos_reboot if a change needs it.',
    { path: "apply_mode", cause: error },
  );
}
