import { deadline } from "terrasmith";

/** Calls `expire` once a limit of some milliseconds is up, and returns the way to call that off. */
export function onTimeout(limit: number, expire: () => void): () => void {
  const { signal, release } = deadline(limit);
  signal.addEventListener("abort", expire);
  return release;
}

/** Calls `tick` at the end of every interval, and returns the way to stop that. For watching a peer's silence. */
export function everyInterval(interval: number, tick: () => void): () => void {
  const arm = (): (() => void) =>
    onTimeout(interval, () => {
      cancel = arm();
      tick();
    });
  let cancel = arm();
  return () => cancel();
}

/** Gives `work` a signal that also fires after `limit` milliseconds. */
export async function within<T>(
  limit: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const reason = new Error(`no answer came within ${limit / 1000}s`);
  const { signal, release } = deadline(limit, { signal: outer, reason });
  try {
    return await work(signal);
  } finally {
    release();
  }
}
