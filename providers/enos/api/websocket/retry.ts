import { retry } from "terrasmith";
import type { HttpReply } from "../../../shared/http/reply.js";
import { TransportError } from "../../../shared/net/transport.js";
import type { CallOptions } from "../target.js";
import type { Timing } from "./session.js";

/** The service answered, and did not start the command. */
export class RefusedError extends Error {
  readonly status: number;
  readonly retryAfter: number | undefined;

  constructor(message: string, { status, retryAfter }: HttpReply) {
    super(message);
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

/** Repeats the steps before a session is open. That is always safe: the program is sent only afterwards. */
export function retryUntilOpen<T>(
  attempt: () => Promise<T>,
  { signal, once }: CallOptions,
  timing: Timing,
): Promise<T> {
  const when = (error: unknown): boolean | number => {
    if (error instanceof TransportError) return error.reason !== "tls" && error.reason !== "too-large";
    if (!(error instanceof RefusedError) || (error.status !== 429 && error.status < 500)) return false;
    return error.retryAfter === undefined || Math.min(error.retryAfter, 60_000);
  };
  return retry(attempt, { signal, attempts: once ? 1 : 5, delay: timing.retryDelay, when });
}
