import { clock } from "./clock.js";

/** Waits for some milliseconds. Rejects with the signal's reason as soon as it is aborted. */
export function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  let cancel: () => void;
  const elapsed = new Promise<void>((resolve) => {
    cancel = clock().pause(milliseconds, resolve);
  });
  return untilAborted(elapsed, signal).finally(() => cancel());
}

/**
 * Waits for `work`, but rejects with the signal's reason as soon as it is aborted. The work goes on, so this
 * suits work that others share, or that takes no signal.
 */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
  });
}

/** Spreads a delay by a fifth either way, so that parallel operations do not retry in step. */
export function jitter(milliseconds: number): number {
  return milliseconds * (0.8 + 0.4 * Math.random());
}
