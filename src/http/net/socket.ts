import { once } from "node:events";
import { connect, isIP, type Socket } from "node:net";
import { connect as connectTls } from "node:tls";
import { messageOf } from "../../async/message.js";
import { scope } from "../../async/scope.js";
import { untilAborted } from "../../async/sleep.js";
import { hostOf, isSecure, portOf } from "./endpoint.js";
import { proxyFor } from "./proxy.js";
import { checkName, secureContextFor, type TlsSettings } from "./tls.js";
import { askForTunnel } from "./tunnel.js";

/** How a server is reached. */
export interface NetworkOptions {
  readonly tls?: TlsSettings | undefined;
  /** An `http://`, `https://` or `socks5://` URL. It overrules `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. */
  readonly proxy?: string | undefined;
}

/** What `openSocket` takes. */
export interface SocketOptions extends NetworkOptions {
  /** By default, that of the handler that is running. */
  readonly signal?: AbortSignal | undefined;
  /** The protocol to ask for in the TLS handshake, such as "h2". */
  readonly alpn?: string | undefined;
}

/**
 * Connects to the server of a URL as the client does: through the proxy that applies, and with TLS for `https:`
 * and `wss:`. It is for the library of another protocol, such as WebSocket. Errors name no password.
 */
export async function openSocket(url: URL, options: SocketOptions = {}): Promise<Socket> {
  const { tls, signal = scope().signal, alpn } = options;
  const proxy = proxyFor(url, options.proxy);
  const plain = proxy ? await openTunnel(proxy, url, signal) : await dial(url, signal);
  return isSecure(url) ? secure(plain, url, signal, tls, alpn) : plain;
}

/** Connects to a proxy. The server's TLS settings are not the proxy's. */
export async function dialProxy(proxy: URL, signal: AbortSignal): Promise<Socket> {
  const plain = await dial(proxy, signal);
  return isSecure(proxy) ? secure(plain, proxy, signal) : plain;
}

async function openTunnel(proxy: URL, url: URL, signal: AbortSignal): Promise<Socket> {
  try {
    const socket = await dialProxy(proxy, signal);
    return await ready(socket, askForTunnel(socket, proxy, url), signal);
  } catch (cause) {
    signal.throwIfAborted();
    const address = `${url.hostname}:${portOf(url)}`;
    throw new Error(
      `The proxy ${proxy.protocol}//${proxy.host} gave no connection to ${address}: ${messageOf(cause)}`,
    );
  }
}

function dial(url: URL, signal: AbortSignal): Promise<Socket> {
  const socket = connect({ host: hostOf(url), port: portOf(url), noDelay: true });
  return ready(socket, once(socket, "connect"), signal);
}

function secure(
  plain: Socket,
  url: URL,
  signal: AbortSignal,
  tls: TlsSettings = {},
  alpn?: string,
): Promise<Socket> {
  try {
    const name = tls.serverName || hostOf(url);
    const socket = connectTls({
      socket: plain,
      host: name,
      servername: isIP(name) ? undefined : name,
      secureContext: secureContextFor(tls),
      rejectUnauthorized: !tls.insecure,
      ALPNProtocols: alpn ? [alpn] : undefined,
      checkServerIdentity: checkName,
    });
    return ready(socket, once(socket, "secureConnect"), signal);
  } catch (error) {
    plain.destroy();
    throw error;
  }
}

/** Gives the socket once a step has succeeded, and destroys it otherwise. */
async function ready(socket: Socket, step: Promise<unknown>, signal: AbortSignal): Promise<Socket> {
  // Between two steps nothing else listens, and an error would be uncaught.
  socket.on("error", () => {});
  try {
    await untilAborted(step, signal);
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}
