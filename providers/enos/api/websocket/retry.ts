import { retry } from "terrasmith";
import { HttpError } from "terrasmith/http";
import type { CallOptions } from "../target.js";
import type { Timing } from "./session.js";

/** Repeats the steps before a session is open. That is always safe: the program is sent only afterwards. */
export function retryUntilOpen<T>(
  attempt: () => Promise<T>,
  { signal, once }: CallOptions,
  timing: Timing,
): Promise<T> {
  const when = (error: unknown): boolean | number =>
    error instanceof HttpError && error.transient && (error.retryAfter ?? true);
  return retry(attempt, { signal, attempts: once ? 1 : 5, delay: timing.retryDelay, when });
}
