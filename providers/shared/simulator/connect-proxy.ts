import http from "node:http";
import https from "node:https";
import { connect } from "node:net";
import { type Listener, listen, type ServerTls, tlsOptions } from "./listen.js";

export interface ConnectProxy extends Listener {
  readonly url: string;
  /** The `host:port` of each tunnel asked for. */
  readonly tunnels: string[];
  /** The `host:port` of each plain request that was handed over whole. */
  readonly forwarded: string[];
}

/** A forward proxy that takes every host name to mean 127.0.0.1. `credentials` is `user:password`. */
export async function serveConnectProxy({
  credentials,
  tls,
  port,
}: {
  credentials?: string;
  tls?: ServerTls;
  /** Where every tunnel leads, for a client that cannot be told a port. */
  port?: number;
} = {}): Promise<ConnectProxy> {
  const tunnels: string[] = [];
  const forwarded: string[] = [];
  const isAllowed = (headers: http.IncomingHttpHeaders): boolean =>
    !credentials || headers["proxy-authorization"] === `Basic ${btoa(credentials)}`;
  const proxy: http.Server = tls ? https.createServer(tlsOptions(tls)) : http.createServer();
  proxy.on("connect", ({ url = "", headers }, client) => {
    if (!isAllowed(headers)) {
      client.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
      return;
    }
    tunnels.push(url);
    const server = connect(port ?? Number(url.slice(url.lastIndexOf(":") + 1)), "127.0.0.1", () => {
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      client.pipe(server).pipe(client);
    });
    server.on("error", () => client.destroy());
    client.on("close", () => server.destroy());
  });
  proxy.on("request", (incoming, outgoing) => {
    const url = URL.parse(incoming.url ?? "");
    if (!url || !isAllowed(incoming.headers)) {
      outgoing.writeHead(url ? 407 : 400).end();
      return;
    }
    forwarded.push(url.host);
    const { "proxy-authorization": _login, ...headers } = incoming.headers;
    const target = `http://127.0.0.1:${url.port}${url.pathname}${url.search}`;
    const onward = http.request(target, { method: incoming.method, headers, agent: false }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    incoming.pipe(onward).on("error", () => outgoing.destroy());
  });
  const listener = await listen(proxy);
  return { ...listener, url: `${tls ? "https" : "http"}://127.0.0.1:${listener.port}`, tunnels, forwarded };
}
