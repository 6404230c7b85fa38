import type { Context } from "terrasmith";
import { InMaintenance, isConnectionFailure, mayHaveArrived, NotYet } from "../../api/failures.js";
import type { NodeClient } from "../../api/node-client.js";
import { Ownership, readIdentity } from "../../api/ownership.js";
import { kinds, listResources } from "../../api/resources.js";
import { type Access, glanceAtNode, type Session } from "../../common/node-session.js";

/** Directories of EPHEMERAL that Talos 1.14 can give partitions of their own. */
const MOVABLE_VOLUMES = ["ETCD", "CRI", "KUBELET", "LOG"];

export interface Reset {
  readonly graceful: boolean;
  readonly reboot: boolean;
  /** The resource's mark. One from an earlier release or from siderolabs/talos has none. */
  readonly owner: string | undefined;
  /** The identity of the node that the resource configured, if that was ever seen. */
  readonly identity: string | undefined;
  /** Called before the request, since a destroy that fails halfway is repeated when the node may be another's. */
  onIdentity(identity: string | undefined): void;
}

/**
 * Resets a node, unless it has passed to another resource. It waits until the node has gone down: a graceful
 * reset drains it first, and may give up.
 */
export async function resetNode({ client, until }: Session, reset: Reset, { warn }: Context): Promise<void> {
  const ownership = new Ownership(client);
  let { identity } = reset;
  let uncertain = false;

  /** Whether the node is on its way down. */
  async function request(): Promise<boolean> {
    try {
      await ownership.inspect();
      identity ??= ownership.identity;
      const reason = whyNotOurs(ownership, { owner: reset.owner, identity });
      if (reason) {
        warn(
          `Node ${client.name} was not reset, because ${reason}.\nIf nothing manages it any more, run talosctl reset.`,
        );
        return false;
      }
      reset.onIdentity(identity);
      await client.reset(reset, await volumesToWipe(client)).catch((error: unknown) => {
        uncertain ||= mayHaveArrived(error);
        throw error;
      });
      return true;
    } catch (error) {
      if (error instanceof InMaintenance && error.isTarget) return false;
      throw error;
    }
  }

  try {
    const isAccepted = await until(`node ${client.name} to accept a reset`, request).catch(
      (error: unknown) => {
        if (!(error instanceof Error)) throw error;
        throw new Error(
          `${error.message}\n${uncertain ? "The request may have arrived, and the node may have halted. " : ""}` +
            "To destroy this resource without a reset, first apply on_destroy = { reset = false }.",
        );
      },
    );
    if (isAccepted)
      await until(`node ${client.name} to go down for its reset`, () => assertGone(client, identity));
  } finally {
    ownership.release();
  }
}

function whyNotOurs(node: Ownership, ours: Pick<Reset, "owner" | "identity">): string | undefined {
  if (node.owner !== undefined) {
    return node.owner === ours.owner ? undefined : "another resource has configured it since";
  }
  const isOther = node.identity !== undefined && node.identity !== ours.identity;
  return isOther ? "it has been wiped and configured again since this resource last did so" : undefined;
}

/** The configuration and the data. Earlier versions refuse a request that names a directory. */
async function volumesToWipe(client: NodeClient): Promise<string[]> {
  const volumes = await listResources(client, kinds.volumes);
  return ["STATE", "EPHEMERAL", ...MOVABLE_VOLUMES.filter((id) => volumes?.get(id)?.location)];
}

async function assertGone(client: NodeClient, identity: string | undefined): Promise<void> {
  // Only a new handshake shows that the node has lost its certificate.
  client.close();
  try {
    if (((await readIdentity(client)) ?? identity) !== identity) return;
  } catch (error) {
    if (error instanceof NotYet || isConnectionFailure(error)) return;
    throw error;
  }
  throw new NotYet("It is still running. talosctl dmesg shows whether it could drain and leave etcd.");
}

/** Replaces a resource's mark, if the node answers and still has it. It runs even after a timeout or Ctrl-C. */
export async function handBack(
  access: Access,
  { from, to }: { from: string; to: string | undefined },
  context: Context,
): Promise<void> {
  const unstoppable = { ...context, signal: new AbortController().signal };
  await glanceAtNode("taking the mark off the node", access, unstoppable, async ({ client }) => {
    const ownership = new Ownership(client);
    try {
      await ownership.inspect();
      if (ownership.owner === from) await ownership.mark(to);
    } finally {
      ownership.release();
    }
  });
}
