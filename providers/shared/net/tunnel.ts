import { once } from "node:events";
import { request } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import querystring from "node:querystring";
import { connect as connectTls } from "node:tls";
import { messageOf } from "terrasmith";

export interface TunnelOptions {
  readonly signal?: AbortSignal | undefined;
  /** A TCP connection to the proxy, if the caller has made one. */
  readonly socket?: Socket | undefined;
}

export function portOf({ protocol, port }: URL): number {
  return Number(port || (protocol === "https:" ? 443 : 80));
}

/** A connection to `address`, a `host:port`, through a proxy. Errors name the proxy without its password. */
export async function openTunnel(
  proxy: URL,
  address: string,
  { signal, socket }: TunnelOptions = {},
): Promise<Socket> {
  const host = proxy.hostname.replace(/^\[|\]$/g, "");
  const plain = socket ?? connect(portOf(proxy), host);
  const tunnel =
    proxy.protocol === "https:"
      ? connectTls({ socket: plain, host, servername: isIP(host) ? undefined : host })
      : plain;
  const login = Buffer.from(querystring.unescape(`${proxy.username}:${proxy.password}`)).toString("base64");
  const headers = { host: address, ...(proxy.username && { "proxy-authorization": `Basic ${login}` }) };

  try {
    const asked = request({
      method: "CONNECT",
      path: address,
      headers,
      signal,
      createConnection: () => tunnel,
    });
    const [{ statusCode }] = await once(asked.end(), "connect");
    if (statusCode !== 200) throw new Error(`it answered ${statusCode}`);
    return tunnel;
  } catch (error) {
    tunnel.destroy();
    signal?.throwIfAborted();
    const cause = messageOf(error);
    throw new Error(`The proxy ${proxy.origin} gave no connection to ${address}: ${cause}`);
  }
}
