import { once } from "node:events";
import type { AddressInfo, Server, Socket } from "node:net";
import { httpRelay } from "./http-relay.js";
import { tcpRelay } from "./tcp-relay.js";
import { Traffic } from "./traffic.js";

/** Servers on loopback that stand before a service, and go wrong on demand. */
export interface Relay {
  /** Each of the service's URLs, changed to lead to the relay. */
  readonly urls: readonly string[];
  /** Whether all of them are HTTP, so that the relay sees requests and not only bytes. */
  readonly speaksHttp: boolean;
  readonly traffic: Traffic;
  /** Cuts open connections too. */
  close(): Promise<void>;
}

const isHttp = ({ protocol }: URL): boolean => protocol === "http:" || protocol === "https:";

function parse(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && (isHttp(url) || url.port)) return url;
  // The text is not shown, since it may hold a password.
  throw new Error("url must start with http:// or https://, or have a port, as in tcp://127.0.0.1:5432.");
}

/** Changes only the address, since a provider may append to the rest. The relay itself speaks no TLS. */
function throughRelay(text: string, server: Server): string {
  const { port } = server.address() as AddressInfo;
  return text
    .trim()
    .replace(/^https:/i, "http:")
    .replace(/(?<=:\/\/([^/?#]*@)?)[^/?#@]*(?=[/?#]|$)/, `127.0.0.1:${port}`);
}

/** Starts a server on loopback for each URL of a service. */
export async function startRelay(urls: readonly string[]): Promise<Relay> {
  const targets = urls.map(parse);
  const traffic = new Traffic();
  const sockets = new Set<Socket>();
  const servers = targets.map((target): Server => (isHttp(target) ? httpRelay : tcpRelay)(target, traffic));
  for (const server of servers) {
    server.on("connection", (socket) => {
      sockets.add(socket);
      // A client that goes away is an ordinary event here.
      socket.on("error", () => {}).on("close", () => sockets.delete(socket));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
  }
  return {
    urls: servers.map((server, at) => throughRelay(urls[at] ?? "", server)),
    speaksHttp: targets.every(isHttp),
    traffic,
    async close() {
      const closed = servers.map((server) => once(server.close(), "close"));
      for (const socket of sockets) socket.destroy();
      await Promise.all(closed);
    },
  };
}
