// Wipes a node, and takes it out of its cluster on the way.
import { messageOf, type PrivateState, sleep } from "terrasmith";
import { describeDown, hostsOf, removeMember, type Surveyed, survey } from "../../api/etcd.js";
import { isConnectionFailure, mayHaveArrived, NotYet } from "../../api/failures.js";
import { readIdentity } from "../../api/meta.js";
import type { NodeClient } from "../../api/node-client.js";
import { Ownership } from "../../api/ownership.js";
import { kinds, listResources } from "../../api/resources.js";
import { etcdOf } from "../../api/services.js";
import type { Vitals } from "../../api/vitals.js";
import { findControlPlane } from "../rollout/control-plane.js";
import { look, takeTurn } from "../rollout/turn.js";
import { unlessWiped, Wiped, type Work } from "../rollout/work.js";
import { nodeIdentity, rememberVitals } from "./memory.js";
import { findNodeObject } from "./remains.js";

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
    rememberVitals(first, privateState);
    if (first.memberId) rollout.leaving.add(first.memberId);
    await letOthersGoFirst(work, identity);

    const exit = await awaitExit(work);
    const { vitals, staying } = exit;
    const isMoot = (): boolean =>
      rollout.hasEnded || (vitals.members?.every(({ id }) => rollout.leaving.has(id)) ?? false);
    const removeNodeObject = await prepareNodeObject(
      work,
      { vitals, identity, kubeconfig: reset.kubeconfig },
      isMoot,
    );
    if (!(await until(isOurs))) return;
    // Talos would wait in vain to leave an etcd that cannot go on without it.
    const graceful = reset.graceful && !exit.isFinal;
    const [peer] = staying.flatMap(hostsOf);
    const { memberId } = vitals;
    if (!graceful && memberId && peer) await until(() => removeMember(client.to(peer), memberId));
    rollout.hasEnded ||= exit.isFinal && staying.length === 0 && vitals.members !== undefined;

    await until(async () =>
      client
        .reset({ graceful, reboot: reset.reboot }, await volumesToWipe(client))
        .catch((error: unknown) => {
          uncertain ||= mayHaveArrived(error);
          throw error;
        }),
    );
    await work.until(`node ${client.name} to go down for its reset`, () => assertGone(client, identity));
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

interface Exit {
  readonly vitals: Vitals;
  /** The healthy members that keep the quorum without this node. */
  readonly staying: readonly Surveyed[];
  /** Whether it has etcd's data and cannot leave in an orderly way. */
  readonly isFinal: boolean;
}

/** Waits for a turn in which etcd keeps its quorum without the node, or in which all that is left of it goes. */
async function awaitExit(work: Work): Promise<Exit> {
  const { client, rollout, context } = work;
  let staying: Surveyed[] | undefined;

  async function whoStays({
    members = [],
    memberId,
  }: Vitals): Promise<{ up: Surveyed[]; down: string | undefined }> {
    const voting = members.filter(({ id, isLearner }) => id !== memberId && !isLearner);
    const others = await survey(client, members.length > 1 ? voting : [], context.signal);
    const up = others.filter(({ problem }) => !problem);
    if (2 * up.length > others.length) return { up, down: undefined };
    // The node has a quorum, so a survey that finds none has missed a member that is up.
    const living = 2 * (up.length + 1) > others.length + 1 ? up : others;
    return {
      up: [],
      down: living.every(({ id }) => rollout.leaving.has(id)) ? undefined : describeDown(others),
    };
  }

  const vitals = await takeTurn(
    work,
    async (now) => {
      const { up, down } = await whoStays(now);
      staying = up;
      return down === undefined
        ? undefined
        : { cause: `Without it, etcd would lose its quorum.\n${down}\nRepair or remove that one first.` };
    },
    { evenAfterFailure: true },
  );
  if (!vitals.members)
    return {
      vitals,
      staying: await othersOfBroken(work, vitals),
      isFinal: etcdOf(vitals.services)?.state === "Running" || vitals.memberId !== undefined,
    };
  staying ??= (await work.until(`etcd's members to answer`, () => whoStays(vitals))).up;
  return { vitals, staying, isFinal: staying.length === 0 };
}

/** The members that go on without a node whose own etcd is broken, if they have a quorum. */
async function othersOfBroken(work: Work, { memberId }: Vitals): Promise<Surveyed[]> {
  if (memberId === undefined || work.rollout.hasEnded) return [];
  const members = await work.client.etcdMembers({ queryLocal: false }).catch(() => []);
  const others = await survey(
    work.client,
    members.filter(({ id }) => id !== memberId),
    work.context.signal,
  );
  return others.filter(({ problem }) => !problem);
}

async function prepareNodeObject(
  work: Work,
  {
    vitals: { nodename, members },
    ...leaver
  }: { vitals: Vitals; identity: string | undefined; kubeconfig: string | undefined },
  isMoot: () => boolean,
): Promise<() => Promise<void>> {
  const nothing = async (): Promise<void> => {};
  if (nodename === undefined || isMoot()) return nothing;
  const other = members ? { client: work.client, members } : await findControlPlane(work);
  if (other?.members || (!other && leaver.kubeconfig)) {
    return findNodeObject(work, { ...leaver, nodename, via: other?.client ?? work.client }, isMoot);
  }
  if (!other && !isMoot()) {
    work.context.warn(
      `Kubernetes may still list node ${work.task.name}, since no control plane node answered.\nIf its cluster lives on, run kubectl delete node ${nodename}.`,
    );
  }
  return nothing;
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
