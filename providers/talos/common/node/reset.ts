// Wipes a node, and takes it out of its cluster on the way.
import { messageOf, type PrivateState, sleep } from "terrasmith";
import { hostsOf, removeMember } from "../../api/etcd.js";
import { isConnectionFailure, mayHaveArrived, NotYet } from "../../api/failures.js";
import { readIdentity } from "../../api/meta.js";
import type { NodeClient } from "../../api/node-client.js";
import { Ownership } from "../../api/ownership.js";
import { kinds, listResources } from "../../api/resources.js";
import { findControlPlane } from "../rollout/control-plane.js";
import { look } from "../rollout/turn.js";
import { unlessWiped, Wiped, type Work } from "../rollout/work.js";
import { awaitExit } from "./exit.js";
import { nodeIdentity, rememberCondition } from "./memory.js";
import { findOwnNodeObject } from "./remains.js";

/** Directories of EPHEMERAL that Talos 1.14 can give partitions of their own. */
const MOVABLE_VOLUMES = ["ETCD", "CRI", "KUBELET", "LOG"];
/** How long Terraform may take to start the next destroy. */
const NEXT_DESTROY = 1000;

export interface Reset {
  readonly graceful: boolean;
  readonly reboot: boolean;
  /** The resource's mark. One from an earlier release or from siderolabs/talos has none. */
  readonly owner: string | undefined;
  readonly kubeconfig: string | undefined;
}

/**
 * Resets a node, unless it has passed to another resource. It waits until the node has gone down: a graceful
 * reset drains it first, and may give up. Throws `Wiped` for a node that is blank already.
 */
export async function resetNode(work: Work, reset: Reset, privateState: PrivateState): Promise<void> {
  const { client, rollout, context } = work;
  const ownership = new Ownership(client);
  let uncertain = false;

  const until = <T>(attempt: () => Promise<T>): Promise<T> =>
    work.until(`node ${client.name} to accept a reset`, unlessWiped(attempt)).catch((error: unknown) => {
      if (error instanceof Wiped) throw error;
      throw new Error(
        `${messageOf(error)}\n${uncertain ? "The request may have arrived, and the node may have halted. " : ""}` +
          "If the machine is gone for good, list it in dead_nodes in the provider block. " +
          "To destroy this resource without a reset, first apply on_destroy = { reset = false }.",
      );
    });

  async function isOurs(): Promise<boolean> {
    await ownership.inspect();
    const identity = nodeIdentity.get(privateState) ?? ownership.identity;
    const reason = whyNotOurs(ownership, reset.owner, identity);
    if (reason) {
      context.warn(
        `Node ${client.name} was not reset, because ${reason}.\nIf nothing manages it any more, run talosctl reset.`,
      );
      return false;
    }
    // A destroy that fails halfway is repeated when the node may be another's.
    nodeIdentity.set(privateState, identity);
    return true;
  }

  try {
    const first = await until(() => look(work));
    if (!(await until(isOurs))) return;
    const { identity } = ownership;
    ownership.release();
    rememberCondition(first, privateState);
    if (first.memberId) rollout.leaving.add(first.memberId);
    await letOthersGoFirst(work, identity);

    const { vitals, staying, isFinal } = await awaitExit(work);
    const removeNodeObject = await findOwnNodeObject(work, vitals, {
      identity,
      kubeconfig: reset.kubeconfig,
    });
    if (!(await until(isOurs))) return;
    // Talos would wait in vain to leave an etcd that cannot go on without it.
    const graceful = reset.graceful && !isFinal;
    const [peer] = staying.flatMap(hostsOf);
    const { memberId } = vitals;
    if (!graceful && memberId && peer) await until(() => removeMember(client.to(peer), memberId));
    rollout.hasEnded ||= isFinal && !peer && vitals.members !== undefined;

    await until(async () =>
      client
        .reset({ graceful, reboot: reset.reboot }, await volumesToWipe(client))
        .catch((error: unknown) => {
          uncertain ||= mayHaveArrived(error);
          throw error;
        }),
    );
    await work.until(`node ${client.name} to go down for its reset`, () => assertGone(client, identity));
    if (graceful && memberId) await assertLeft(work, memberId);
    await removeNodeObject();
  } finally {
    ownership.release();
  }
}

function whyNotOurs(
  node: Ownership,
  owner: string | undefined,
  identity: string | undefined,
): string | undefined {
  if (node.owner !== undefined)
    return node.owner === owner ? undefined : "another resource has configured it since";
  const isOther = node.identity !== undefined && node.identity !== identity;
  return isOther ? "it has been wiped and configured again since this resource last did so" : undefined;
}

/** A node that is the endpoint of other operations goes last, or they could no longer reach their nodes. */
async function letOthersGoFirst(
  { client, rollout, task, context }: Work,
  identity: string | undefined,
): Promise<void> {
  const isUnused = (): boolean =>
    !rollout.others(task).some(({ endpoint, isLast }) => endpoint === task.endpoint && !isLast);
  if (isUnused() || (await readIdentity(client.to(undefined)).catch(() => undefined)) !== identity) return;
  rollout.update(task, { isBlocked: true, isLast: true });
  while (!isUnused()) {
    await context.untimed(
      rollout.when(isUnused, context.signal).then(() => sleep(NEXT_DESTROY, context.signal)),
    );
  }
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

/** A node that cannot leave etcd gives up its reset and reboots, which from outside looks the same. */
async function assertLeft(work: Work, memberId: string): Promise<void> {
  const other = await findControlPlane(work, memberId);
  if (!other?.members?.some(({ id }) => id === memberId)) return;
  work.rollout.leaving.delete(memberId);
  throw new Error(
    `Node ${work.task.name} went down, but is still a member of etcd, so it has not been wiped.\n` +
      "Talos reboots when a reset fails. Apply again when the node is back, or first set on_destroy.graceful = false.",
  );
}
