import http from "node:http";
import https from "node:https";
import { connect } from "node:net";
import { type Listener, listen, type ServerTls, tlsOptions } from "./listen.js";

export interface ConnectProxy extends Listener {
  readonly url: string;
  /** The `host:port` of each tunnel asked for. */
  readonly tunnels: string[];
}

/** A forward proxy that takes every host name to mean 127.0.0.1. `credentials` is `user:password`. */
export async function serveConnectProxy({
  credentials,
  tls,
}: {
  credentials?: string;
  tls?: ServerTls;
} = {}): Promise<ConnectProxy> {
  const tunnels: string[] = [];
  const proxy: http.Server = tls ? https.createServer(tlsOptions(tls)) : http.createServer();
  proxy.on("connect", ({ url = "", headers }, client) => {
    if (credentials && headers["proxy-authorization"] !== `Basic ${btoa(credentials)}`) {
      client.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
      return;
    }
    tunnels.push(url);
    const server = connect(Number(url.slice(url.lastIndexOf(":") + 1)), "127.0.0.1", () => {
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      client.pipe(server).pipe(client);
    });
    server.on("error", () => client.destroy());
    client.on("close", () => server.destroy());
  });
  const listener = await listen(proxy);
  return { ...listener, url: `${tls ? "https" : "http"}://127.0.0.1:${listener.port}`, tunnels };
}
