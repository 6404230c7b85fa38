import { jitter, sleep } from "./sleep.js";

export interface RetryOptions {
  /** Whether to try again after this error. A number also says how many milliseconds to wait first. */
  readonly when: (error: unknown) => boolean | number;
  readonly signal?: AbortSignal | undefined;
  /** In all, counting the first. 3 by default. */
  readonly attempts?: number;
  /** Milliseconds before the second attempt, doubled for each later one. 1,000 by default. */
  readonly delay?: number;
  /** Where doubling stops. 30,000 by default. */
  readonly maxDelay?: number;
}

/** Repeats a request that failed in a way that may pass. Throws the last failure. */
export async function retry<T>(attempt: () => T | Promise<T>, options: RetryOptions): Promise<T> {
  const { when, signal, attempts = 3, delay = 1000, maxDelay = 30_000 } = options;
  signal?.throwIfAborted();
  for (let made = 1; ; made++) {
    try {
      return await attempt();
    } catch (error) {
      const verdict = made < attempts && !signal?.aborted && when(error);
      if (!verdict && verdict !== 0) throw error;
      const pause = verdict === true ? jitter(Math.min(delay * 2 ** (made - 1), maxDelay)) : verdict;
      // The failure says more than the interruption: a caller may need to know that a request was sent.
      await sleep(pause, signal).catch(() => Promise.reject(error));
    }
  }
}
