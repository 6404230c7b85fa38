/**
 * The timers behind `sleep`, `deadline`, `retry`, `waitFor` and every timeout. Pauses and limits are told
 * apart so that a test can skip the first without running out of the second. Each returns its own cancellation.
 */
export interface Clock {
  /** Ends a wait that the code chose, such as the one between two attempts. */
  pause(milliseconds: number, wake: () => void): () => void;
  /** Says that the time allowed for some work is up. */
  limit(milliseconds: number, expire: () => void): () => void;
}

/** Node's timers fire at once beyond this, so a longer time is waited in parts. */
const longestTimer = 2 ** 31 - 1;

function after(milliseconds: number, run: () => void): () => void {
  let timer: NodeJS.Timeout;
  const wait = (left: number): void => {
    timer = setTimeout(
      left > longestTimer ? () => wait(left - longestTimer) : run,
      Math.min(left, longestTimer),
    );
  };
  wait(milliseconds);
  return () => clearTimeout(timer);
}

let current: Clock = { pause: after, limit: after };

/** The clock in use. It belongs to the process, because a client's `retry` has no context to carry one. */
export function clock(): Clock {
  return current;
}

/** Replaces the clock of this process, and returns the function that puts the last one back. */
export function useClock(replacement: Clock): () => void {
  const previous = current;
  current = replacement;
  return () => {
    current = previous;
  };
}
