import { isIPv6 } from "node:net";
import { Agent, buildConnector, type Dispatcher, ProxyAgent } from "undici";
import { isSocks, parseProxy, proxyFor } from "../net/proxy.js";
import { onTimeout } from "../net/signals.js";
import { secureContextFor } from "../net/tls.js";
import {
  type ClientLimits,
  defaultMaxReplyBytes,
  defaultTimeout,
  replyTooLarge,
  type TlsSettings,
  TransportError,
  type TransportFailure,
} from "../net/transport.js";
import { openTunnel } from "../net/tunnel.js";
import { type HttpReply, toReply } from "./reply.js";

export { describeReply, type HttpReply } from "./reply.js";

export interface HttpOptions extends ClientLimits {
  readonly tls?: TlsSettings | undefined;
  /** A proxy's URL, used whatever the environment says. */
  readonly proxy?: string | undefined;
}

export interface HttpRequest {
  readonly method?: string | undefined;
  readonly url: string | URL;
  readonly headers?: Readonly<Record<string, string | string[]>> | undefined;
  readonly body?: string | Uint8Array | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly timeout?: number | undefined;
}

/** Sends each request once and follows no redirect, so credentials go only where they were meant to. */
export class HttpClient {
  readonly #dispatchers = new Map<string, Dispatcher>();

  constructor(private readonly options: HttpOptions = {}) {}

  /** Resolves with a reply of any status. Errors name the URL without its query, and no header's value. */
  async request({ method = "GET", headers, body, signal, ...request }: HttpRequest): Promise<HttpReply> {
    signal?.throwIfAborted();
    const url = new URL(request.url);
    const dispatcher = this.dispatcher(url);
    const timeout = request.timeout ?? this.options.timeout ?? defaultTimeout;
    const limit = this.options.maxReplyBytes ?? defaultMaxReplyBytes;

    return new Promise((resolve, reject) => {
      // Set once a connection is ready to carry the request.
      let connection: Dispatcher.DispatchController | undefined;
      let failure: Error | undefined;
      let head = { status: 0, headers: {} };
      let size = 0;
      const chunks: Buffer[] = [];

      const release = (): void => {
        cancelTimeout();
        signal?.removeEventListener("abort", onAbort);
      };
      const stop = (error: Error): void => {
        if (failure) return;
        failure = error;
        release();
        reject(error);
        connection?.abort(error);
      };
      const fail = (reason: TransportFailure, cause: string): void => {
        const message = `${method} ${url.origin}${url.pathname} failed: ${cause}.`;
        stop(new TransportError(message, reason, connection !== undefined));
      };
      const onAbort = (): void => stop(signal?.reason);
      const cancelTimeout = onTimeout(timeout, () =>
        fail("timeout", `no ${connection ? "whole reply" : "connection"} within ${timeout / 1000}s`),
      );
      signal?.addEventListener("abort", onAbort);

      dispatcher.dispatch(
        { origin: url.origin, path: url.pathname + url.search, method, headers, body },
        {
          onRequestStart(controller) {
            connection = controller;
            if (failure) controller.abort(failure);
          },
          onResponseStart(_controller, status, replyHeaders) {
            head = { status, headers: replyHeaders };
          },
          onResponseData(_controller, chunk) {
            size += chunk.length;
            if (size > limit) fail("too-large", replyTooLarge(limit));
            else chunks.push(chunk);
          },
          onResponseEnd() {
            release();
            resolve(toReply(head.status, head.headers, Buffer.concat(chunks)));
          },
          onResponseError(_controller, error) {
            if (codeOf(error) === "UND_ERR_INVALID_ARG") stop(error);
            else fail(...explain(error, connection !== undefined));
          },
        },
      );
    });
  }

  /** The connection pool for a URL, with this client's TLS and proxy settings. */
  dispatcher(url: string | URL): Dispatcher {
    const { proxy: given, tls = {} } = this.options;
    const proxy = given ? parseProxy(given, "The proxy") : proxyFor(new URL(url));
    const route = proxy?.href ?? "direct";
    const existing = this.#dispatchers.get(route);
    if (existing) return existing;

    const connect = {
      // Node's own context is shared and spares loading the root store again.
      ...(tls.ca || tls.cert ? { secureContext: secureContextFor(tls) } : {}),
      ...(tls.serverName ? { servername: tls.serverName } : {}),
      rejectUnauthorized: !tls.insecure,
    };
    const noTimers = { headersTimeout: 0, bodyTimeout: 0 };
    const dispatcher =
      proxy && !isSocks(proxy)
        ? new ProxyAgent({ ...noTimers, uri: proxy.href, requestTls: connect })
        : new Agent({ ...noTimers, connect: proxy ? throughTunnel(proxy, connect) : connect });
    this.#dispatchers.set(route, dispatcher);
    return dispatcher;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
    this.#dispatchers.clear();
  }
}

/** Connects through a SOCKS proxy as the other clients do. undici's own support for that is experimental. */
function throughTunnel(proxy: URL, tls: buildConnector.BuildOptions): buildConnector.connector {
  const secure = buildConnector(tls);
  return (target, done) => {
    const isSecure = target.protocol === "https:";
    const host = isIPv6(target.hostname) ? `[${target.hostname}]` : target.hostname;
    openTunnel(proxy, `${host}:${target.port || (isSecure ? 443 : 80)}`)
      .then((httpSocket) => (isSecure ? secure({ ...target, httpSocket }, done) : done(null, httpSocket)))
      .catch((error: Error) => done(error, null));
  };
}

function codeOf(error: Error): string {
  return "code" in error ? String(error.code) : "";
}

function explain(error: Error, connected: boolean): [TransportFailure, string] {
  // A host with several addresses fails with an AggregateError, which has only a code.
  const cause = ("reason" in error ? String(error.reason) : error.message) || codeOf(error);
  if (/CERT|SSL|TLS|SIGNATURE|ISSUER|INVALID_(CA|PURPOSE)/.test(codeOf(error))) {
    return ["tls", `the TLS handshake failed (${cause})`];
  }
  return connected
    ? ["cut", `the connection ended before a whole reply (${cause})`]
    : ["unreachable", `could not connect (${cause})`];
}
