import { addAbortListener } from "node:events";

/** Stops waiting for work that others share, and leaves the work running. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(signal.reason));
    work.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}

/** A signal that follows another after some milliseconds. */
export function afterGrace(signal: AbortSignal, grace: number): AbortSignal {
  signal.throwIfAborted();
  const late = new AbortController();
  addAbortListener(signal, () => setTimeout(() => late.abort(signal.reason), grace).unref());
  return late.signal;
}

/** Gives `work` a signal that also fires after `limit` milliseconds. */
export async function within<T>(
  limit: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(new Error(`no answer came within ${limit / 1000}s`)), limit);
  try {
    return await work(outer ? AbortSignal.any([outer, deadline.signal]) : deadline.signal);
  } finally {
    clearTimeout(timer);
  }
}
