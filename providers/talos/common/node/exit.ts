// Whether etcd can do without a node that is about to be wiped.
import { describeDown, hostsOf, removeMember, type Surveyed, survey } from "../../api/etcd.js";
import { etcdOf } from "../../api/services.js";
import type { Vitals } from "../../api/vitals.js";
import { sameAddress } from "../node-address.js";
import { type Obstacle, takeTurn } from "../rollout/turn.js";
import type { Work } from "../rollout/work.js";

export interface Exit {
  readonly vitals: Vitals;
  /** The healthy members that keep the quorum without this node. */
  readonly staying: readonly Surveyed[];
  /** Whether it has etcd's data and cannot leave in an orderly way. */
  readonly isFinal: boolean;
  readonly obstacle?: Obstacle | undefined;
}

/** Waits for a turn in which etcd keeps its quorum without the node, or in which all that is left of it goes. */
export async function awaitExit(work: Work): Promise<Exit> {
  let exit: Exit | undefined;
  async function gate(now: Vitals): Promise<Obstacle | undefined> {
    exit = await judge(work, now);
    return exit.obstacle;
  }
  const vitals = await takeTurn(work, gate, { isRemoval: true });
  // Where no turn is taken, the gate is not asked.
  return exit ?? work.until("etcd's members to answer", () => judge(work, vitals));
}

async function judge(work: Work, vitals: Vitals): Promise<Exit> {
  const exit = await (vitals.members ? exitOfMember(work, vitals) : exitOfBroken(work, vitals));
  const newcomers = [...work.rollout.newcomers].join(", ");
  if (exit.obstacle || !exit.isFinal || exit.staying.length > 0 || !newcomers) return exit;
  const cause = `The cluster's data would end with it, and this apply's new control plane nodes have not joined etcd yet: ${newcomers}.`;
  return { ...exit, obstacle: { cause } };
}

const isUp = ({ problem }: Surveyed): boolean => !problem;
const isMajority = (part: number, whole: number): boolean => 2 * part > whole;

/** Whether a member is down, and at one of these addresses. */
const isDownAt = (member: Surveyed, addresses: readonly string[]): boolean =>
  !isUp(member) && hostsOf(member).some((host) => addresses.some((address) => sameAddress(address, host)));

async function exitOfMember({ client, rollout, context }: Work, vitals: Vitals): Promise<Exit> {
  const { members = [], memberId } = vitals;
  const voting = members.filter(({ id, isLearner }) => id !== memberId && !isLearner);
  let others = await survey(client, members.length > 1 ? voting : [], context.signal);
  const up = others.filter(isUp);
  // The node has a quorum, so a survey that finds none has missed a member that is up.
  const isReliable = isMajority(up.length + 1, others.length + 1);

  if (isReliable && !isMajority(up.length, others.length)) {
    // Their own destroys may be queued behind this one.
    const dead = others.filter((member) => isDownAt(member, rollout.settings.deadNodes));
    for (const { id } of dead) await removeMember(client, id);
    others = others.filter((member) => !dead.includes(member));
  }
  if (isMajority(up.length, others.length)) return { vitals, staying: up, isFinal: false };

  // A member that is down may only be rebooting. Unless it goes too, it would come back to no quorum.
  const { leaving, released } = rollout;
  const isGivenUp = (member: Surveyed): boolean =>
    (!isUp(member) && released.ids.has(member.id)) || isDownAt(member, released.addresses);
  const allGo = others.every((member) => leaving.has(member.id) || (isReliable && isGivenUp(member)));
  const cause =
    `Without it, etcd would lose its quorum.\n${describeDown(others)}\n` +
    "Repair that one first, or if it is gone for good, list its address in dead_nodes in the provider block.";
  return { vitals, staying: [], isFinal: true, obstacle: allGo ? undefined : { cause } };
}

/** For a worker, or a node whose own etcd is broken. The others go on without it, if they have a quorum. */
async function exitOfBroken({ client, rollout, context }: Work, vitals: Vitals): Promise<Exit> {
  const { memberId, services } = vitals;
  const isFinal = memberId !== undefined || etcdOf(services)?.state === "Running";
  if (memberId === undefined || rollout.hasEnded) return { vitals, staying: [], isFinal };
  const members = await client.etcdMembers({ queryLocal: false }).catch(() => []);
  const others = members.filter(({ id }) => id !== memberId);
  return { vitals, staying: (await survey(client, others, context.signal)).filter(isUp), isFinal };
}
