// Asking a proxy for a connection to a server.
import { once } from "node:events";
import { request } from "node:http";
import type { Socket } from "node:net";
import { basicHeader, hostOf, loginOf, portOf } from "./endpoint.js";
import { isSocks } from "./proxy.js";

/** Turns a connection to a proxy into one to the server of `url`. */
export function askForTunnel(socket: Socket, proxy: URL, url: URL): Promise<void> {
  return (isSocks(proxy) ? askBySocks : askByConnect)(socket, proxy, url);
}

/** The header with which an HTTP proxy is given the login in its URL. */
export function proxyHeaders(proxy: URL): Record<string, string> {
  const login = loginOf(proxy);
  return login ? { "proxy-authorization": basicHeader(...login) } : {};
}

async function askByConnect(socket: Socket, proxy: URL, url: URL): Promise<void> {
  const host = `${url.hostname}:${portOf(url)}`;
  const headers = { host, ...proxyHeaders(proxy) };
  const asked = request({ method: "CONNECT", path: host, headers, createConnection: () => socket });
  const [{ statusCode }] = await once(asked.end(), "connect");
  if (statusCode !== 200) throw new Error(`it answered ${statusCode}`);
}

async function askBySocks(socket: Socket, proxy: URL, url: URL): Promise<void> {
  const { SocksClient } = await import("socks");
  const [userId, password] = loginOf(proxy) ?? [];
  await SocksClient.createConnection({
    command: "connect",
    existing_socket: socket,
    destination: { host: hostOf(url), port: portOf(url) },
    proxy: { type: 5, host: hostOf(proxy), port: portOf(proxy), userId, password },
  });
}
