import { messageOf } from "../async/message.js";
import { retry } from "../async/retry.js";
import { scope } from "../async/scope.js";
import { parseBase, resolve, withQuery } from "./address.js";
import { basic } from "./auth/schemes.js";
import { type Credentials, SignIn } from "./auth/sign-in.js";
import { HttpError, misfit, nameOf, refusal, reworded } from "./error.js";
import { encodeBody, mergeHeaders, redactHeaders } from "./message.js";
import { loginOf } from "./net/endpoint.js";
import { exchange } from "./net/exchange.js";
import { Pool } from "./net/pool.js";
import { secureContextFor } from "./net/tls.js";
import type { ClientOptions, RequestOptions } from "./options.js";
import { rateLimit } from "./rate-limit.js";
import type { Reply } from "./reply.js";

/** One request, with the function that turns a success into its result. That throws if the reply does not fit. */
export interface Call<T> extends RequestOptions {
  readonly method: string;
  readonly path: string;
  readonly body?: unknown;
  readonly read: (reply: Reply) => T;
}

interface Prepared<T> extends Call<T> {
  readonly url: URL;
  readonly signal: AbortSignal;
  readonly idempotent: boolean;
}

const mayRepeat = (error: HttpError, idempotent: boolean): boolean =>
  error.transient && (idempotent || !error.uncertain);

/** Sends the requests of one client: signed in, in turn, and again where that is safe. */
export class Sender {
  readonly #base: URL;
  readonly #pool = new Pool();
  readonly #signIn: SignIn;
  readonly #turn: ((signal: AbortSignal) => Promise<void>) | undefined;

  constructor(private readonly options: ClientOptions) {
    const { url, tls, proxy, requestsPerSecond } = options;
    this.#base = parseBase(url);
    const login = loginOf(this.#base);
    const auth = options.auth ?? (login ? basic(...login) : { credentials: () => ({}) });
    this.#signIn = new SignIn(auth, { tls, proxy });
    this.#turn = requestsPerSecond === undefined ? undefined : rateLimit(requestsPerSecond);
    // A wrong certificate is refused now, and not as a failure to connect that seems worth repeating.
    if (tls?.ca || tls?.cert || tls?.key) secureContextFor(tls);
  }

  async send<T>(call: Call<T>): Promise<T> {
    const { options } = this;
    const { method, body, summary, signal = scope().signal } = call;
    // A JSON Patch can append to a list, which a merge patch cannot.
    const idempotent = call.idempotent ?? !(method === "POST" || (method === "PATCH" && Array.isArray(body)));
    const { explain = options.explain, advice = options.advice } = call;
    const url = resolve(this.#base, call.path, call.query);
    const request: Prepared<T> = { ...call, url, signal, idempotent, explain, advice };
    const { attempts = 4, delay = 500, when = mayRepeat } = { ...options.retry, ...call.retry };
    redactHeaders(options.headers);

    try {
      return await retry(() => this.#attempt(request, false), {
        signal,
        attempts,
        delay,
        // A sign-in has had attempts of its own.
        when: (error) =>
          error instanceof HttpError &&
          error.failure !== "sign-in" &&
          when(error, idempotent) &&
          (error.retryAfter ?? true),
      });
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      const note =
        error.uncertain && !idempotent ? "The request may have taken effect all the same." : undefined;
      throw reworded(error, { summary, note });
    }
  }

  close(): void {
    this.#pool.close();
  }

  async #attempt<T>(request: Prepared<T>, renewed: boolean): Promise<T> {
    const ticket = await this.#signIn.ticket(request.signal);
    await this.#turn?.(request.signal);
    const reply = await this.#exchange(request, ticket);
    if (reply.status === 401 && !renewed && ticket.refused()) return this.#attempt(request, true);
    if (reply.status >= 300) throw refusal(request, reply, request);
    try {
      return request.read(reply);
    } catch (error) {
      throw misfit(request, reply, request, messageOf(error));
    }
  }

  /** The log has no query, header or body: a reply can hold a secret that nothing has yet been told to mask. */
  async #exchange(request: Prepared<unknown>, credentials: Credentials): Promise<Reply> {
    const { options } = this;
    const { log, userAgent } = scope();
    const { bytes, type } = encodeBody(request.body);
    const usual = { accept: "application/json", "user-agent": userAgent, "content-type": type };
    const length = { "content-length": bytes && String(bytes.length) };
    const start = Date.now();
    try {
      const reply = await exchange(this.#pool, {
        method: request.method,
        url: withQuery(request.url, credentials.query ?? {}),
        headers: mergeHeaders(usual, options.headers, credentials.headers, request.headers, length),
        body: bytes,
        tls: credentials.tls ?? options.tls,
        proxy: options.proxy,
        signal: request.signal,
        timeout: request.timeout ?? options.timeout ?? 60_000,
        maxReplyBytes: request.maxReplyBytes ?? options.maxReplyBytes ?? 32 * 2 ** 20,
        idempotent: request.idempotent,
      });
      log.debug(nameOf(request), { status: reply.status, bytes: reply.bytes.length, ms: Date.now() - start });
      return { ...reply, url: request.url.href };
    } catch (error) {
      log.debug(nameOf(request), { error, ms: Date.now() - start });
      throw error;
    }
  }
}
