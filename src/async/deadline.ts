import { setMaxListeners } from "node:events";
import { formatDuration } from "../schema/duration.js";
import { clock } from "./clock.js";

/** Why an operation was stopped: "Interrupted", or "Timed out after 10m". */
export class Stopped extends Error {
  override readonly name: string = "AbortError";
}

export interface DeadlineOptions {
  /** Aborts the deadline's signal early, with its own reason. */
  readonly signal?: AbortSignal | undefined;
  /** What the signal is aborted with when the time is up. By default, an error that gives the time. */
  readonly reason?: unknown;
}

export interface Deadline {
  readonly signal: AbortSignal;
  /** Frees the timer and the link to the outer signal. Call it when the work has ended. */
  readonly release: () => void;
}

/** A signal that is aborted after some milliseconds. Unlike `AbortSignal.timeout`, it follows a test's clock. */
export function deadline(milliseconds: number, { signal, reason }: DeadlineOptions = {}): Deadline {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const follow = (): void => controller.abort(signal?.reason);
  if (signal?.aborted) follow();
  else signal?.addEventListener("abort", follow);
  const expire = (): void =>
    controller.abort(reason ?? new Stopped(`Timed out after ${formatDuration(milliseconds)}`));
  const cancel = milliseconds === Number.POSITIVE_INFINITY ? undefined : clock().limit(milliseconds, expire);
  return {
    signal: controller.signal,
    release() {
      cancel?.();
      signal?.removeEventListener("abort", follow);
    },
  };
}
