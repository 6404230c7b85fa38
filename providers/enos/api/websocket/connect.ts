import { messageOf, untilAborted } from "terrasmith";
import { HttpError, openSocket, type RequestOptions, type TlsSettings } from "terrasmith/http";
import { WebSocket } from "ws";
import { within } from "../../../shared/net/signals.js";

const maxMessageBytes = 16 * 1024 * 1024;

/** How the service's refusals are read and worded. */
export type Wording = Pick<RequestOptions, "summary" | "explain" | "advice">;

export interface Handshake extends Wording {
  readonly url: URL;
  readonly protocol?: string;
  readonly headers: Readonly<Record<string, string | string[]>>;
  readonly tls: TlsSettings;
  /** Overrules the proxy variables. */
  readonly proxy?: string;
  readonly timeout: number;
  readonly signal: AbortSignal;
}

/** Gives an open socket, paused, or throws an `HttpError`. It follows no redirect. */
export async function connectWebSocket(handshake: Handshake): Promise<WebSocket> {
  const { url, protocol, headers, tls, proxy, timeout } = handshake;
  let socket: WebSocket | undefined;
  const connect = async (signal: AbortSignal): Promise<WebSocket> => {
    const connection = await openSocket(url, { tls, proxy, signal });
    const limits = { perMessageDeflate: false, maxPayload: maxMessageBytes };
    socket = new WebSocket(url, protocol ?? [], { headers, ...limits, createConnection: () => connection });
    return untilAborted(opened(socket, handshake), signal);
  };

  try {
    return await within(timeout, handshake.signal, connect);
  } catch (error) {
    socket?.terminate();
    handshake.signal.throwIfAborted();
    if (error instanceof HttpError) throw error;
    const cause = messageOf(error);
    const failure = /certificate|SSL/.test(cause) ? "tls" : "unreachable";
    throw new HttpError(`GET ${url.origin}${url.pathname} failed: ${cause}.`, { failure });
  }
}

function opened(socket: WebSocket, handshake: Handshake): Promise<WebSocket> {
  return new Promise((resolve, reject) => {
    socket.on("error", reject);
    socket.once("unexpected-response", (_request, response) =>
      HttpError.fromResponse(response, { ...handshake, method: "GET" }).then(reject, reject),
    );
    socket.once("open", () => {
      socket.pause();
      resolve(socket);
    });
  });
}
