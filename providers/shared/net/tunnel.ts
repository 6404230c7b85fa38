import { once } from "node:events";
import { request } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import querystring from "node:querystring";
import { connect as connectTls } from "node:tls";
import { messageOf, untilAborted } from "terrasmith";
import { isSocks } from "./proxy.js";

export interface TunnelOptions {
  readonly signal?: AbortSignal | undefined;
  /** A TCP connection to the proxy, if the caller has made one. */
  readonly socket?: Socket | undefined;
}

/** The URL's port, or its scheme's. */
export function portOf(url: URL): number {
  return Number(url.port || (isSocks(url) ? 1080 : url.protocol === "https:" ? 443 : 80));
}

const withoutBrackets = (host: string): string => host.replace(/^\[|\]$/g, "");

/** A connection to `address`, a `host:port`, through a proxy. Errors name the proxy without its password. */
export async function openTunnel(
  proxy: URL,
  address: string,
  { signal, socket }: TunnelOptions = {},
): Promise<Socket> {
  const host = withoutBrackets(proxy.hostname);
  const plain = socket ?? connect(portOf(proxy), host);
  const tunnel =
    proxy.protocol === "https:"
      ? connectTls({ socket: plain, host, servername: isIP(host) ? undefined : host })
      : plain;
  try {
    const asked = (isSocks(proxy) ? askBySocks : askByConnect)(tunnel, proxy, address);
    await (signal ? untilAborted(asked, signal) : asked);
    return tunnel;
  } catch (error) {
    tunnel.destroy();
    signal?.throwIfAborted();
    const cause = messageOf(error);
    throw new Error(`The proxy ${proxy.protocol}//${proxy.host} gave no connection to ${address}: ${cause}`);
  }
}

async function askByConnect(socket: Socket, proxy: URL, address: string): Promise<void> {
  const login = Buffer.from(querystring.unescape(`${proxy.username}:${proxy.password}`)).toString("base64");
  const headers = { host: address, ...(proxy.username && { "proxy-authorization": `Basic ${login}` }) };
  const asked = request({ method: "CONNECT", path: address, headers, createConnection: () => socket });
  const [{ statusCode }] = await once(asked.end(), "connect");
  if (statusCode !== 200) throw new Error(`it answered ${statusCode}`);
}

async function askBySocks(socket: Socket, proxy: URL, address: string): Promise<void> {
  // Nothing else listens while the library loads.
  socket.on("error", () => {});
  const [{ SocksClient }] = await Promise.all([
    import("socks"),
    socket.connecting && once(socket, "connect"),
  ]);
  const colon = address.lastIndexOf(":");
  await SocksClient.createConnection({
    command: "connect",
    existing_socket: socket,
    destination: { host: withoutBrackets(address.slice(0, colon)), port: Number(address.slice(colon + 1)) },
    proxy: {
      type: 5,
      host: proxy.hostname,
      port: portOf(proxy),
      userId: querystring.unescape(proxy.username),
      password: querystring.unescape(proxy.password),
    },
  });
}
