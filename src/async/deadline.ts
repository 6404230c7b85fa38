import { setMaxListeners } from "node:events";
import { formatDuration } from "../schema/duration.js";
import { longestDelay } from "./sleep.js";

/** Why an operation was stopped: "Interrupted", or "Timed out after 10m". */
export class Stopped extends Error {
  override readonly name: string = "AbortError";
}

export interface Deadline {
  readonly signal: AbortSignal;
  /** Frees the timer and the link to the parent. */
  release(): void;
}

/** A signal that is aborted with its parent, or when the time is up. */
export function deadline(parent: AbortSignal, milliseconds: number | undefined): Deadline {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const follow = (): void => controller.abort(parent.reason);
  if (parent.aborted) follow();
  else parent.addEventListener("abort", follow);
  const timer =
    milliseconds === undefined
      ? undefined
      : setTimeout(
          () => controller.abort(new Stopped(`Timed out after ${formatDuration(milliseconds)}`)),
          Math.min(milliseconds, longestDelay),
        );
  return {
    signal: controller.signal,
    release() {
      clearTimeout(timer);
      parent.removeEventListener("abort", follow);
    },
  };
}
