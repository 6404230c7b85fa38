import { createServer } from "node:http";
import { connect } from "node:net";
import { type Listener, listen } from "./listen.js";

export interface ConnectProxy extends Listener {
  readonly url: string;
  /** The `host:port` of each tunnel asked for. */
  readonly tunnels: string[];
}

/** A forward proxy that takes every host name to mean 127.0.0.1. `credentials` is `user:password`. */
export async function serveConnectProxy({
  credentials,
}: {
  credentials?: string;
} = {}): Promise<ConnectProxy> {
  const tunnels: string[] = [];
  const proxy = createServer().on("connect", ({ url = "", headers }, client) => {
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
  return { ...listener, url: `http://127.0.0.1:${listener.port}`, tunnels };
}
