import type { IncomingMessage } from "node:http";
import { connect as connectTls } from "node:tls";
import { messageOf, untilAborted } from "terrasmith";
import { WebSocket } from "ws";
import { type HttpReply, toReply } from "../../../shared/http/reply.js";
import { parseProxy, proxyFor } from "../../../shared/net/proxy.js";
import { within } from "../../../shared/net/signals.js";
import { secureContextFor } from "../../../shared/net/tls.js";
import { type TlsSettings, TransportError } from "../../../shared/net/transport.js";
import { openTunnel, portOf } from "../../../shared/net/tunnel.js";

const maxMessageBytes = 16 * 1024 * 1024;
const maxRefusalBytes = 64 * 1024;

export interface Handshake {
  readonly url: URL;
  readonly protocol?: string;
  readonly headers: Readonly<Record<string, string | string[]>>;
  readonly tls: TlsSettings;
  /** Overrules the proxy variables. */
  readonly proxy?: string;
  readonly timeout: number;
  readonly signal: AbortSignal;
}

/** Gives an open socket, paused, or the reply with which the server refused. It follows no redirect. */
export async function connectWebSocket(handshake: Handshake): Promise<WebSocket | HttpReply> {
  const { url, protocol, headers, timeout } = handshake;
  const { ca, cert, serverName, insecure } = handshake.tls;
  const tls = {
    ...((ca || cert) && { secureContext: secureContextFor(handshake.tls) }),
    ...(serverName && { servername: serverName }),
    rejectUnauthorized: !insecure,
  };
  const proxy = handshake.proxy ? parseProxy(handshake.proxy, "The proxy") : proxyFor(url);
  let socket: WebSocket | undefined;
  const connect = async (signal: AbortSignal): Promise<WebSocket | HttpReply> => {
    const tunnel = proxy && (await openTunnel(proxy, `${url.hostname}:${portOf(url)}`, { signal }));
    const host = url.hostname.replace(/^\[|\]$/g, "");
    const inTunnel = tunnel && {
      createConnection: () =>
        url.protocol === "https:" ? connectTls({ ...tls, host, socket: tunnel }) : tunnel,
    };
    const limits = { perMessageDeflate: false, maxPayload: maxMessageBytes };
    socket = new WebSocket(url, protocol ?? [], { headers, ...tls, ...limits, ...inTunnel });
    return untilAborted(opened(socket), signal);
  };

  try {
    const outcome = await within(timeout, handshake.signal, connect);
    if (outcome !== socket) socket?.terminate();
    return outcome;
  } catch (error) {
    socket?.terminate();
    handshake.signal.throwIfAborted();
    const cause = messageOf(error);
    const reason = /certificate|SSL/.test(cause) ? "tls" : "unreachable";
    throw new TransportError(`GET ${url.origin}${url.pathname} failed: ${cause}.`, reason, false);
  }
}

function opened(socket: WebSocket): Promise<WebSocket | HttpReply> {
  return new Promise((resolve, reject) => {
    socket.on("error", reject);
    socket.once("unexpected-response", (_request, response) => readRefusal(response).then(resolve, reject));
    socket.once("open", () => {
      socket.pause();
      resolve(socket);
    });
  });
}

async function readRefusal(response: IncomingMessage): Promise<HttpReply> {
  let body = Buffer.alloc(0);
  for await (const chunk of response) {
    body = Buffer.concat([body, chunk]);
    if (body.length > maxRefusalBytes) break;
  }
  return toReply(response.statusCode ?? 0, response.headers, body);
}
