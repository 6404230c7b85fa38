// Taking a node through one change while the rest of its cluster stays up.
import { messageOf, sleep } from "terrasmith";
import { describeDown, describeMember, survey } from "../../api/etcd.js";
import { isConnectionFailure, isTransient, NotYet } from "../../api/failures.js";
import { etcdOf } from "../../api/services.js";
import { assertRecovered, hasHealthyKubelet, readVitals, type Vitals } from "../../api/vitals.js";
import { findControlPlane } from "./control-plane.js";
import { unlessWiped, type Work } from "./work.js";

const PAUSE = 2000;
/** How long etcd gets to become healthy by itself, and how long if this run has just started a member. */
const PATIENCE = { usual: 30_000, settling: 300_000 };
/** A change without a reboot takes a moment to break what it breaks. */
const SETTLING_TIME = 2000;

/** Why a node cannot be changed now. */
export interface Obstacle {
  readonly cause: string;
  /** Whether only another change to the cluster can remove it. */
  readonly lasts?: boolean;
}

export type Gate = (vitals: Vitals) => Promise<Obstacle | undefined>;

/** Reads the node's vitals once, and notes what they show. */
export async function look(work: Work): Promise<Vitals> {
  const vitals = await readVitals(work.client);
  work.vitals = vitals;
  if (work.task.role === "worker" && etcdOf(vitals.services))
    work.rollout.update(work.task, { role: "controlplane" });
  return vitals;
}

/** Whether the cluster is doing without this node already, so that changing it can cost nothing. */
export function isBroken({ task }: Work, vitals: Vitals): boolean {
  return task.role === "worker" ? !hasHealthyKubelet(vitals) : !vitals.members;
}

/** The gate of a reboot. `isNew` is for a node that is still being set up, which two members must not stop. */
export function quorumGate({ client, context }: Work, { isNew = false } = {}): Gate {
  return async ({ members = [] }) => {
    if (members.length === 2 && !isNew) {
      const names = members.map(describeMember).join(" and ");
      const cause = `etcd has only two members, ${names}, and loses its quorum without either. Add a third control plane node first.`;
      return { cause, lasts: true };
    }
    const down = members.length > 2 && describeDown(await survey(client, members, context.signal));
    return down
      ? { cause: `${down}\nRepair or remove that one first: at most one may be down at a time.` }
      : undefined;
  };
}

/**
 * Waits for the node's turn and for its gate to open, and gives its vitals at that time. A closed gate gives the turn
 * back, so that a repair can go first. Time counts against the timeout only while nothing else is at work.
 * A removal goes on after another node's failure, and its gate is asked about a broken node too.
 */
export async function takeTurn(work: Work, gate?: Gate, { isRemoval = false } = {}): Promise<Vitals> {
  const { rollout, task, client, context } = work;
  const { untimed, signal } = context;
  if (!rollout.settings.isOn || (work.vitals && task.role === "worker" && isBroken(work, work.vitals))) {
    return work.until(
      `node ${client.name} to answer`,
      unlessWiped(() => look(work)),
    );
  }

  async function tryGate(): Promise<Vitals | Obstacle> {
    const vitals = await look(work);
    if (!isRemoval) {
      if (isBroken(work, vitals)) return vitals;
      assertNoFailure(work);
    }
    return (await gate?.(vitals)) ?? vitals;
  }

  for (let waited = 0; ; ) {
    await untimed(rollout.turn(task, signal));
    const outcome = await unlessWiped(tryGate)().catch((error: unknown): Obstacle => {
      if (!isTransient(error)) throw error;
      return { cause: messageOf(error) };
    });
    const isOpen = !("cause" in outcome);
    rollout.update(task, { isBlocked: !isOpen, hasTurn: isOpen });
    if (isOpen) return outcome;

    const refusal = new Error(
      `Node ${client.name} was left as it is, to keep its cluster up.\n${outcome.cause}\n${rollout.progress()} ` +
        "To go on at the cluster's risk, set rolling_updates = false in the provider block.",
    );
    // Workers count too: the step that opens the gate may be in Terraform's queue behind them.
    const isBusy = rollout.others(task).some(({ isBlocked }) => !isBlocked);
    const patience = rollout.isSettling ? PATIENCE.settling : outcome.lasts ? 0 : PATIENCE.usual;
    waited = isBusy ? 0 : waited + PAUSE;
    if (waited > patience) throw refusal;
    const pause = sleep(PAUSE, signal).catch(() => Promise.reject(refusal));
    await (isBusy ? untimed(pause) : pause);
  }
}

/** Waits for a gate again, within a turn: a drain can take long, and another node may have failed meanwhile. */
export async function passGate(work: Work, gate: Gate): Promise<void> {
  if (!work.rollout.settings.isOn || work.task.role === "worker") return;
  await work.until(`etcd to be able to spare node ${work.client.name}`, async () => {
    const obstacle = await gate(await look(work));
    if (obstacle) throw new NotYet(obstacle.cause);
  });
}

export function assertNoFailure({ rollout, task }: Work): void {
  if (rollout.failed === undefined) return;
  throw new Error(
    `Node ${task.name} was left as it is, because ${rollout.failed} did not come through its change.\n${rollout.progress()}`,
  );
}

/** Counts the node as done, and lets the next one start. */
export function endTurn({ rollout, task, vitals }: Work): void {
  rollout.done.add(task.name);
  if (task.role === "controlplane" && !vitals?.members) rollout.isSettling = true;
  rollout.update(task, { hasTurn: false, isTouched: false, isMissing: false });
}

/** Sends an order to reboot until it has arrived. A node that has gone down since a lost reply is not asked again. */
export async function orderReboot(work: Work, before: Vitals, order: () => Promise<unknown>): Promise<void> {
  let isRepeat = false;
  work.task.isTouched = true;
  await work.until(`node ${work.client.name} to accept a reboot`, async () => {
    if (isRepeat && (await look(work)).bootId !== before.bootId) return;
    isRepeat = true;
    await order();
  });
}

/** Waits until the node has booted again, and all that worked before works. `check` may find fault with it. */
export async function awaitReboot(work: Work, before: Vitals, check?: (now: Vitals) => void): Promise<void> {
  if (before.bootId === undefined) await sleep(SETTLING_TIME, work.context.signal);
  await work.until(`node ${work.client.name} to come back from its reboot`, async () => {
    const now = await look(work);
    if (now.bootId !== undefined && now.bootId === before.bootId)
      throw new NotYet("It has not gone down yet.");
    check?.(now);
    assertRecovered(now, before);
  });
}

/** After a change without a reboot, waits until all that worked before works. */
export async function awaitSettled(work: Work, before: Vitals): Promise<void> {
  const { client, context } = work;
  await sleep(SETTLING_TIME, context.signal);
  await work.until(`node ${client.name} to be healthy after its change`, async () => {
    try {
      assertRecovered(await look(work), before);
    } catch (error) {
      // The change may have given it another address, which etcd then knows.
      const other = before.members && isConnectionFailure(error) && (await findControlPlane(work));
      const own = other ? other.members?.filter(({ id }) => id === before.memberId) : undefined;
      if (!other || !own?.length || describeDown(await survey(other.client, own, context.signal)))
        throw error;
    }
  });
}
