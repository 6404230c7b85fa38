import { sleep } from "../async/sleep.js";

/** Gives a function that waits for the caller's turn, so that turns are evenly spaced. */
export function rateLimit(perSecond: number): (signal: AbortSignal) => Promise<void> {
  if (!(perSecond > 0)) throw new Error("The number of requests per second must be above 0.");
  let nextTurn = 0;
  return async (signal) => {
    const now = Date.now();
    const wait = Math.max(0, nextTurn - now);
    nextTurn = now + wait + 1000 / perSecond;
    if (wait > 0) await sleep(Math.ceil(wait), signal);
  };
}
