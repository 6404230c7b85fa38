import { untilAborted } from "terrasmith";

export interface Queueing {
  readonly signal: AbortSignal;
  readonly untimed: <T>(wait: Promise<T>) => Promise<T>;
}

/** The end of some work. It gives the host on which that failed, if it has. */
type Outcome = Promise<string | undefined>;

interface Turn<T> {
  /** Asked when no other node is restarting. */
  isServing(): Promise<boolean>;
  restart(): Promise<T>;
}

/** Restarts the serving nodes of a service one at a time, so that a cluster keeps its quorum and a bad edit costs one node. */
export class Restarts {
  /** For each unit, the end of its queue. */
  private readonly queues = new Map<string, Outcome>();
  /** For each unit, the work that did not queue. */
  private readonly early = new Map<string, Outcome[]>();

  /** Works at once on a node that may be down. No serving node restarts until that has succeeded. */
  ahead<T>(unit: string, host: string, work: () => Promise<T>): Promise<T> {
    const result = work();
    const outcome = result.then(
      () => undefined,
      () => host,
    );
    this.earlyWork(unit).push(outcome);
    return result;
  }

  /** Gives nothing, and does nothing, for a node that turns out not to be serving. */
  inTurn<T>(
    unit: string,
    host: string,
    { signal, untimed }: Queueing,
    turn: Turn<T>,
  ): Promise<T | undefined> {
    let culprit = host;
    const after = async (other: Outcome | undefined): Promise<void> => {
      const failed = other && (await untimed(untilAborted(other, signal)));
      if (!failed) return;
      culprit = failed;
      throw new Error(
        `${unit} on ${host} was left running as it is, because its update failed on ${failed}.`,
      );
    };
    const earlier = this.queues.get(unit);
    const result = after(earlier).then(async () => {
      if (!(await turn.isServing())) return undefined;
      for (const other of this.earlyWork(unit)) await after(other);
      return turn.restart();
    });
    const outcome = result.then(
      () => undefined,
      async () => (await earlier) ?? culprit,
    );
    this.queues.set(unit, outcome);
    return result;
  }

  private earlyWork(unit: string): Outcome[] {
    const outcomes = this.early.get(unit) ?? [];
    this.early.set(unit, outcomes);
    return outcomes;
  }
}
