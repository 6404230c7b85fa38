import { STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { type Fault, type FaultKind, gatewayPage, takesEffect } from "../../shared/simulator/faults.js";
import type { HttpRequest, HttpResponse, HttpServer } from "../../shared/simulator/http-server.js";

export type UpgradeRequest = Pick<HttpRequest, "path" | "query" | "headers">;

/** Refuses with a response, or accepts with what is to happen on the socket. */
export type UpgradeHandler = (request: UpgradeRequest) => HttpResponse | ((socket: WebSocket) => void);

const injected: Partial<Record<FaultKind, HttpResponse>> = {
  throttle: { status: 429, headers: { "retry-after": "1" }, body: "Too many requests" },
  "server-error": { status: 503, body: "The service is unavailable" },
  expired: { status: 401, body: "The credential has expired" },
  html: { status: 404, body: gatewayPage },
};

/** Adds WebSockets to a server. A fault that spares the effect lets the command run, and loses all it says. */
export function serveUpgrades({ server, faults }: HttpServer, handle: UpgradeHandler): void {
  const sockets = new WebSocketServer({ noServer: true });
  server.on("upgrade", async (incoming, raw: Duplex, head) => {
    raw.on("error", () => {});
    const { pathname: path, searchParams: query } = new URL(`http://localhost${incoming.url}`);
    const fault = faults.next(`GET ${path}`);
    const { kind } = fault;
    const outcome = injected[kind] ?? handle({ path, query, headers: incoming.headers });
    const spoilsSession = kind !== "none" && takesEffect(fault) && typeof outcome === "function";
    if (!spoilsSession) await fault.onHit?.();
    if (kind === "cut-before") raw.destroy();
    else if (typeof outcome !== "function") refuse(raw, outcome);
    else {
      sockets.handleUpgrade(incoming, raw, head, (socket) => {
        socket.on("error", () => {});
        if (spoilsSession) spoil(socket, raw, fault);
        outcome(socket);
      });
    }
  });
}

function refuse(raw: Duplex, { status = 400, headers, json, body = "" }: HttpResponse): void {
  const text = json === undefined ? body.toString() : JSON.stringify(json);
  const fields = Object.entries({ ...headers, "content-length": Buffer.byteLength(text) });
  const head = [`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...fields.map((field) => field.join(": "))];
  raw.end(`${head.join("\r\n")}\r\n\r\n${text}`);
}

/** Strikes at the server's first word after the client's, when the command is under way. */
function spoil(socket: WebSocket, raw: Duplex, { kind, onHit }: Fault): void {
  const halfAFrame = Buffer.of(0x82, 0x10, 0x01);
  const ignore = (): void => {};
  const strike = async (): Promise<void> => {
    Object.assign(socket, { send: ignore, pong: ignore, close: ignore });
    await onHit?.();
    if (kind !== "silence") raw.end(kind === "truncate" ? halfAFrame : undefined);
  };
  socket.once("message", () => Object.assign(socket, { send: strike }));
}

/** Feeds a command, and stops reading the socket while the command does not keep up. */
export function feed(socket: WebSocket, input: NodeJS.WritableStream, data: Buffer): void {
  socket.pause();
  input.write(data, () => socket.resume());
}
