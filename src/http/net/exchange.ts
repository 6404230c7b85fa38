import type { ClientRequest } from "node:http";
import { clock } from "../../async/clock.js";
import { messageOf } from "../../async/message.js";
import { type Failure, HttpError, nameOf } from "../error.js";
import { type Reply, readReply, TooLarge } from "../reply.js";
import type { Head, Pool } from "./pool.js";

/** One request, ready for the wire. */
export interface Exchange extends Head {
  readonly body: Uint8Array | undefined;
  readonly signal: AbortSignal;
  readonly timeout: number;
  readonly maxReplyBytes: number;
}

/** How long an interrupted POST may still take, so that what it makes is not lost. A create is given 30 s. */
const grace = 20_000;

/** What a connection that is still being made fails with, when its request has ended. */
const ending = new Error("The request has ended.");

/**
 * Sends a request once, and gives a reply of any status. It follows no redirect, so credentials go only where
 * they were meant to. Errors name the URL without its query, and no header's value.
 */
export function exchange(pool: Pool, request: Exchange): Promise<Omit<Reply, "url">> {
  const { signal, timeout, idempotent } = request;
  signal.throwIfAborted();
  const ended = new AbortController();
  const outgoing: ClientRequest = pool.start(request, ended.signal);
  let sent = false;

  return new Promise<Omit<Reply, "url">>((resolve, reject) => {
    const stop = (error: unknown): void => {
      if (ended.signal.aborted) return;
      reject(error);
      outgoing.destroy();
    };
    const fail = (failure: Failure, cause: string): void =>
      stop(new HttpError(`${nameOf(request)} failed: ${cause}.`, { failure, uncertain: sent }));
    const limit = (milliseconds: number, cause: () => string): void => {
      if (milliseconds === Number.POSITIVE_INFINITY) return;
      const cancel = clock().limit(milliseconds, () => fail("timeout", cause()));
      ended.signal.addEventListener("abort", cancel);
    };
    const onError = (error: Error): void => fail(...explain(error, sent));
    const onAbort = (): void => {
      if (!sent || idempotent) stop(signal.reason);
      else limit(grace, () => `it was stopped, and no reply came within ${grace / 1000}s more`);
    };

    limit(timeout, () => `no ${sent ? "whole reply" : "connection"} within ${timeout / 1000}s`);
    signal.addEventListener("abort", onAbort);
    ended.signal.addEventListener("abort", () => signal.removeEventListener("abort", onAbort));
    outgoing.on("error", onError);
    outgoing.on("socket", () => {
      sent = true;
    });
    outgoing.on("response", (incoming) => readReply(incoming, request.maxReplyBytes).then(resolve, onError));
    outgoing.end(request.body);
  }).finally(() => ended.abort(ending));
}

function explain(error: Error, sent: boolean): [Failure, string] {
  if (error instanceof TooLarge) return ["too-large", error.message];
  const code = "code" in error ? String(error.code) : "";
  // OpenSSL's message is a line of codes, and a host with several addresses fails with an AggregateError.
  const cause = ("reason" in error ? String(error.reason) : messageOf(error)).replace(/\.$/, "") || code;
  if (/CERT|SSL|TLS|SIGNATURE|ISSUER|INVALID_(CA|PURPOSE)|^EPROTO$/.test(code)) {
    return ["tls", `the TLS handshake failed (${cause})`];
  }
  return sent
    ? ["cut", `the connection ended before a whole reply (${cause})`]
    : ["unreachable", `could not connect (${cause})`];
}
