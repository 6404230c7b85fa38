import { type Logger, retry, untilAborted } from "terrasmith";
import { describeReply, HttpClient, type HttpReply } from "../../shared/http/client.js";
import { at, isRecord, stringAt } from "../../shared/http/json.js";
import { withGrace } from "../../shared/net/signals.js";
import type { TlsSettings } from "../../shared/net/transport.js";
import { Authenticator, type Credentials } from "./authenticator.js";
import { hadNoEffect, isTransient, ReplyError, SignInError } from "./errors.js";
import { TokenEndpoint } from "./token-endpoint.js";

/** What a request needs from its caller. Every handler's context has it. */
export interface RequestContext {
  readonly client: Connection;
  readonly signal: AbortSignal;
  readonly log: Logger;
}

export type Query = Readonly<Record<string, string | undefined>>;

export interface Request {
  readonly method: "GET" | "POST" | "PATCH" | "DELETE";
  readonly path: string;
  readonly query?: Query;
  readonly body?: object;
}

export interface ConnectionOptions {
  readonly url: string;
  readonly tokenUrl: string;
  readonly credentials: Credentials;
  readonly tls: TlsSettings;
  /** Is told each secret that is learned later. */
  readonly redact: (secret: string) => void;
}

const prefix = "/api/clusters_mgmt/v1";
const longestRetryAfter = 60_000;
/** How long an interrupted POST may still take, so that what it creates is not lost. */
const grace = 20_000;

const advice: Record<number, string> = {
  401: " Check the provider's credentials.",
  403: " Check that this account has the right to do that.",
};

/** Sends requests to the API, signed in, and repeats those that are safe to repeat. */
export class Connection {
  readonly tls: TlsSettings;
  readonly #origin: string;
  readonly #http: HttpClient;
  readonly #authenticator: Authenticator;

  constructor({ url, tokenUrl, credentials, tls, redact }: ConnectionOptions) {
    this.tls = tls;
    this.#origin = new URL(url).origin;
    this.#http = new HttpClient({ tls });
    this.#authenticator = new Authenticator(credentials, new TokenEndpoint(this.#http, tokenUrl, redact));
  }

  send(context: RequestContext, request: Request): Promise<HttpReply> {
    return retry(() => this.#sendSignedIn(context, request), {
      signal: context.signal,
      attempts: 3,
      delay: 1000,
      when: (error) => retryDelay(request, error),
    });
  }

  async #sendSignedIn(context: RequestContext, request: Request, renewed = false): Promise<HttpReply> {
    const { method, path, query = {}, body } = request;
    const authorization = await untilAborted(this.#authenticator.header(), context.signal);
    const url = new URL(prefix + path, this.#origin);
    for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);

    const send = (signal: AbortSignal): Promise<HttpReply> =>
      this.#http.request({
        method,
        url,
        headers: {
          accept: "application/json",
          authorization,
          "user-agent": "terrasmith-ocm",
          ...(body && { "content-type": "application/json" }),
        },
        body: body && JSON.stringify(body),
        signal,
      });
    const reply = await (method === "POST" ? withGrace(grace, context.signal, send) : send(context.signal));
    context.log.debug(`${method} ${url.pathname}`, { status: reply.status });

    if (reply.status === 401 && !renewed && this.#authenticator.refused(authorization)) {
      return this.#sendSignedIn(context, request, true);
    }
    const whole = isRecord(reply.json) || (reply.text === "" && method !== "GET");
    if (reply.status < 300 && whole) return reply;
    throw replyError(`${method} ${url.origin}${url.pathname}`, reply);
  }
}

function retryDelay({ method }: Request, error: unknown): boolean | number {
  // A sign-in has had its own attempts.
  if (!isTransient(error) || error instanceof SignInError) return false;
  if (error instanceof ReplyError && (error.status === 429 || error.status === 503)) {
    return error.retryAfter === undefined || Math.min(error.retryAfter, longestRetryAfter);
  }
  return method !== "POST" || hadNoEffect(error);
}

function replyError(request: string, reply: HttpReply): ReplyError {
  const { status, json, retryAfter } = reply;
  const code = stringAt(json, "code");
  const isError = code !== undefined || at(json, "kind") === "Error" || `${at(json, "id")}` === `${status}`;
  const reason = stringAt(json, "reason")?.replace(/\.$/, "") ?? code ?? "no reason given";
  const operation = stringAt(json, "operation_id");
  const description = isError
    ? `${status}: ${reason}${operation ? ` (operation ${operation})` : ""}`
    : describeReply(reply);
  // The gateway in front of the service writes errors in the same shape, with codes of its own.
  const isOwn = isError && (code?.startsWith("CLUSTERS-MGMT") ?? true);
  const refusal = isOwn ? { reason, details: at(json, "details") } : undefined;
  return new ReplyError(
    `${request} was answered with ${description}.${advice[status] ?? ""}`,
    status,
    refusal,
    retryAfter,
  );
}
