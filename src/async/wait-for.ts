import { deadline } from "./deadline.js";
import { messageOf, messagesOf } from "./message.js";
import { inScope } from "./scope.js";
import { jitter, sleep, untilAborted } from "./sleep.js";

export interface Probe {
  /** Aborted when the wait ends. */
  readonly signal: AbortSignal;
  /** Return this to go on waiting, and to say why if the wait then fails. */
  readonly notYet: (cause: string) => undefined;
}

export interface WaitOptions {
  /** Milliseconds before the second look, growing by half each time. 250 by default. */
  readonly interval?: number;
  /** Where growth stops. 10,000 by default, or `interval` if that is longer. */
  readonly maxInterval?: number;
  /** Milliseconds. By default the operation's timeout, or 20 minutes if it has none. */
  readonly timeout?: number;
  /** Errors that mean "not yet". Any other ends the wait. */
  readonly retryOn?: (error: unknown) => boolean;
}

type NotYet = undefined | null | false;

/** Looks until the probe gives something other than `undefined`, `null` or `false`. `what` completes "waiting for". */
export type WaitFor = <T>(
  what: string,
  probe: (probe: Probe) => T | NotYet | Promise<T | NotYet>,
  options?: WaitOptions,
) => Promise<Exclude<T, NotYet>>;

const defaultTimeout = 20 * 60_000;

interface Waiter {
  readonly signal: AbortSignal;
  readonly log: { debug(message: string, fields: { attempt: number }): void };
}

/** Makes the `waitFor` of one handler, which ends with that handler's signal. */
export function createWaitFor(waiter: Waiter, hasTimeout: boolean): WaitFor {
  return async <T>(
    what: string,
    probe: (probe: Probe) => T | NotYet | Promise<T | NotYet>,
    options: WaitOptions = {},
  ): Promise<Exclude<T, NotYet>> => {
    const { interval = 250, maxInterval = Math.max(interval, 10_000), retryOn } = options;
    const { signal, release } = deadline(
      options.timeout ?? (hasTimeout ? Number.POSITIVE_INFINITY : defaultTimeout),
      waiter,
    );
    let lastCause: string | undefined;
    const notYet = (cause: string): undefined => {
      // A look that was cut short knows less than the one before it.
      if (!signal.aborted) lastCause = cause;
    };
    const look = async (): Promise<T | NotYet> => {
      try {
        return await inScope({ signal, hasTimeout: true }, () => probe({ signal, notYet }));
      } catch (error) {
        if (!retryOn?.(error)) throw error;
        return notYet(messageOf(error));
      }
    };

    try {
      signal.throwIfAborted();
      for (let attempt = 1, pause = interval; ; attempt++, pause *= 1.5) {
        const result = await untilAborted(look(), signal);
        if ((result ?? false) !== false) return result as Exclude<T, NotYet>;
        waiter.log.debug(`Waiting for ${what}${lastCause ? `: ${lastCause}` : ""}`, { attempt });
        await sleep(jitter(Math.min(pause, maxInterval)), signal);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
      throw new Error(
        `${messagesOf(signal.reason)[0]} while waiting for ${what}.${lastCause ? `\n${lastCause}` : ""}`,
      );
    } finally {
      release();
    }
  };
}
