import http, { type ClientRequest, type ClientRequestArgs, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import type { Socket } from "node:net";
import { isSecure } from "./endpoint.js";
import { isSocks, proxyFor } from "./proxy.js";
import { dialProxy, type NetworkOptions, openSocket } from "./socket.js";
import { proxyHeaders } from "./tunnel.js";

/** A request, as far as its connection goes. */
export interface Head extends NetworkOptions {
  readonly method: string;
  readonly url: URL;
  readonly headers: OutgoingHttpHeaders;
  /** Whether it is safe to send again. */
  readonly idempotent: boolean;
}

interface Dialling extends ClientRequestArgs {
  dial?(): Promise<Socket>;
}

/** Under the 5 s after which common servers close an idle connection, so that no request crosses the close. */
const idleTime = 4000;

/** The connections that one client keeps open. An idle one does not keep the process alive. */
export class Pool {
  /** One for each set of TLS and proxy settings, since a credential plugin can issue a new certificate. */
  readonly #agents = new Map<string, http.Agent>();

  /** Starts a request. It emits "socket" only once its connection is ready, so until then nothing was sent. */
  start(head: Head, signal: AbortSignal): ClientRequest {
    const { method, url, headers, tls } = head;
    const proxy = proxyFor(url, head.proxy);
    const library = isSecure(url) ? https : http;
    // As in Go and curl, plain HTTP is handed to an HTTP proxy whole: most refuse a tunnel to port 80.
    const isForwarded = proxy !== undefined && !isSocks(proxy) && !isSecure(url);
    // A request that crosses the close of a used connection looks like one whose reply was lost, which a POST
    // cannot afford. Some proxies close after every reply, and do not say so.
    const keepAlive = head.idempotent && !isForwarded;
    const agent = this.#agent(
      JSON.stringify([url.protocol, proxy, tls, keepAlive]),
      library.Agent,
      keepAlive,
    );
    const route: Dialling = isForwarded
      ? {
          path: url.origin + url.pathname + url.search,
          headers: { ...headers, ...proxyHeaders(proxy) },
          dial: () => dialProxy(proxy, signal),
        }
      : { headers, dial: () => openSocket(url, { tls, proxy: head.proxy, signal }) };
    return library.request(url, { method, agent, ...route });
  }

  close(): void {
    for (const agent of this.#agents.values()) agent.destroy();
    this.#agents.clear();
  }

  #agent(key: string, Agent: typeof http.Agent, keepAlive: boolean): http.Agent {
    const agent =
      this.#agents.get(key) ??
      Object.assign(new Agent({ keepAlive, timeout: idleTime }), {
        createConnection({ dial }: Dialling, done: (error: unknown, socket?: Socket) => void): void {
          dial?.().then((socket) => done(null, socket), done);
        },
      });
    this.#agents.set(key, agent);
    return agent;
  }
}
