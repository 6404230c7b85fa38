import { untilAborted } from "./sleep.js";

/** Lets one piece of work at a time hold each key, in the order of asking. */
export class Locks {
  /** For each key, the end of the last work that asked for it. */
  private readonly queues = new Map<string, Promise<unknown>>();

  /**
   * Waits for all the keys, and returns the way to give them back. They are queued for in one step, so two
   * callers cannot each hold a key that the other needs. Rejects with the signal's reason once it is aborted.
   */
  async acquire(keys: readonly string[], signal: AbortSignal): Promise<() => void> {
    const turn = Promise.all(keys.map((key) => this.queues.get(key)));
    let release = (): void => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    // One who gives up waiting must not let those behind overtake the holder.
    const end = Promise.all([turn, released]).then(() => {
      for (const key of keys) if (this.queues.get(key) === end) this.queues.delete(key);
    });
    for (const key of keys) this.queues.set(key, end);
    try {
      await untilAborted(turn, signal);
      return release;
    } catch (error) {
      release();
      throw error;
    }
  }
}
