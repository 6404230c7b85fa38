import { TransportError } from "../../shared/net/transport.js";

/** The API answered, but not with what was asked for. */
export class ReplyError extends Error {
  constructor(
    message: string,
    readonly status: number,
    /** The service's own explanation. A gateway's page has none. */
    readonly refusal?: { readonly reason: string; readonly details: unknown },
    readonly retryAfter?: number,
  ) {
    super(message);
  }
}

/** No access token could be had, so the request was never sent. */
export class SignInError extends Error {
  constructor(
    message: string,
    readonly transient: boolean,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Nobody knows whether a POST created its object. */
export class LostReplyError extends Error {}

export function isNotFound(error: unknown): boolean {
  return error instanceof ReplyError && error.status === 404 && error.refusal !== undefined;
}

export function isRefused(error: unknown): error is ReplyError {
  return error instanceof ReplyError && [400, 409].includes(error.status) && error.refusal !== undefined;
}

export function isDuplicate(error: unknown): boolean {
  return (
    isRefused(error) && (error.status === 409 || /already exist|duplicate/i.test(error.refusal?.reason ?? ""))
  );
}

/** Whether the same request may succeed later with nothing changed on this side. */
export function isTransient(error: unknown): boolean {
  if (error instanceof SignInError) return error.transient;
  if (error instanceof TransportError) return error.reason !== "tls" && error.reason !== "too-large";
  if (!(error instanceof ReplyError)) return false;
  const { status, refusal } = error;
  return status === 429 || status >= 500 || (!refusal && (status < 300 || status === 404 || status === 408));
}

/** Whether a request that failed with this error is known to have changed nothing. */
export function hadNoEffect(error: unknown): boolean {
  if (error instanceof TransportError) return !error.sent;
  if (error instanceof ReplyError) return error.status >= 300 && error.status < 500;
  return error instanceof SignInError;
}

export async function unlessNotFound<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (isNotFound(error)) return undefined;
    throw error;
  }
}
