import { untilAborted } from "terrasmith";

export interface Queueing {
  readonly signal: AbortSignal;
  readonly untimed: <T>(wait: Promise<T>) => Promise<T>;
}

/** Restarts the running nodes of a service one at a time, so that a cluster keeps its quorum and a bad edit costs one node. */
export class Restarts {
  /** For each unit, the end of its queue. It gives the host on which a restart failed, if one has. */
  private readonly queues = new Map<string, Promise<string | undefined>>();

  inTurn<T>(
    unit: string,
    host: string,
    { signal, untimed }: Queueing,
    restart: () => Promise<T>,
  ): Promise<T> {
    const earlier = this.queues.get(unit) ?? Promise.resolve(undefined);
    const result = untimed(untilAborted(earlier, signal)).then((failed) => {
      if (failed)
        throw new Error(
          `${unit} on ${host} was left running as it is, because its update failed on ${failed}.`,
        );
      return restart();
    });
    const outcome = result.then(
      () => undefined,
      async () => (await earlier) ?? host,
    );
    this.queues.set(unit, outcome);
    return result;
  }
}
