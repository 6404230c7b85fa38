import { type Context, ProviderError } from "terrasmith";
import { GrpcError } from "../../../shared/net/transport.js";
import { InMaintenance } from "../../api/failures.js";
import { ApplyMode } from "../../api/generated/machine.js";
import type { NodeClient } from "../../api/node-client.js";
import { Ownership } from "../../api/ownership.js";
import { type Access, withNode } from "../../common/node-session.js";
import { handBack } from "./destroy.js";

const WIRE_MODES = { auto: "AUTO", reboot: "REBOOT", no_reboot: "NO_REBOOT", staged: "STAGED" } as const;

type Mode = keyof typeof WIRE_MODES;

export interface Delivery {
  readonly text: string;
  readonly mode: Mode | "staged_if_needing_reboot";
  readonly isUpdate: boolean;
  /** The resource's mark, if it is new to this node and so takes it over. */
  readonly newOwner: string | undefined;
}

export interface Delivered {
  readonly mode: Mode;
  /** The node's, if it was taken over. A blank node has none yet. */
  readonly identity: string | undefined;
}

/** Sends a configuration. It does not wait for a reboot to end. */
export async function configureNode(
  access: Access,
  delivery: Delivery,
  context: Context,
): Promise<Delivered> {
  const { newOwner } = delivery;
  let before: { owner: string | undefined } | undefined;

  /** The mark goes first, because the configuration may reboot the node. */
  async function takeOver(ownership: Ownership): Promise<void> {
    try {
      await ownership.inspect();
    } catch (error) {
      if (error instanceof InMaintenance && error.isTarget) return ownership.release();
      throw error;
    }
    before ??= { owner: ownership.owner };
    await ownership.mark(newOwner);
  }

  try {
    return await withNode(access, context, async ({ client, until }) => {
      const ownership = new Ownership(client);
      try {
        return await until(`node ${client.name} to take its configuration`, async () => {
          if (newOwner) await takeOver(ownership);
          return { mode: await send(client, delivery, context), identity: ownership.identity };
        });
      } finally {
        ownership.release();
      }
    });
  } catch (error) {
    // Nothing will be stored, so whoever managed the node still does.
    if (newOwner && before) await handBack(access, { from: newOwner, to: before.owner }, context);
    if (!(error instanceof GrpcError) || !/REBOOT mode is not supported/.test(error.details)) throw error;
    throw new ProviderError(
      'From Talos 1.14 a node refuses apply_mode = "reboot". Use "auto", and run talosctl reboot if a change needs it.',
      { path: "apply_mode", cause: error },
    );
  }
}

/** One attempt. Returns the mode that was used. */
async function send(
  client: NodeClient,
  { text, mode, isUpdate }: Delivery,
  { warn }: Context,
): Promise<Mode> {
  const asks = mode === "staged_if_needing_reboot";
  let chosen: Mode = asks ? "auto" : mode;
  let reply = await client.apply(text, WIRE_MODES[chosen], asks);
  if (asks && !reply.wasBlank) {
    const cannotTell = (await client.minorVersion()) >= 14;
    if (reply.mode !== ApplyMode.NO_REBOOT) chosen = "staged";
    reply = await client.apply(text, chosen === "staged" ? "STAGED" : "NO_REBOOT");
    if (chosen === "staged") {
      warn(`The change needs a reboot, so it is staged. Reboot node ${client.name} to apply it.`);
    } else if (cannotTell) {
      warn(
        `Node ${client.name} took the change at once, without a reboot.\n` +
          "From Talos 1.14 a node does not say whether a change needs one. If Talos's documentation says that this one does, reboot the node.",
        { path: "apply_mode" },
      );
    }
  }
  for (const warning of reply.warnings) warn(`Node ${client.name} warns: ${warning}`);
  if (reply.wasBlank && isUpdate) {
    warn(`Node ${client.name} was in maintenance mode, and was configured over unverified TLS.`);
  }
  return chosen;
}
