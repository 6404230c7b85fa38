import { STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { type FaultKind, gatewayPage } from "../../shared/simulator/faults.js";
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
    const { kind, onHit } = faults.next(`GET ${path}`);
    const outcome = injected[kind] ?? handle({ path, query, headers: incoming.headers });
    await onHit?.();
    if (kind === "cut-before") raw.destroy();
    else if (typeof outcome !== "function") refuse(raw, outcome);
    else {
      sockets.handleUpgrade(incoming, raw, head, (socket) => {
        socket.on("error", () => {});
        if (kind !== "none") spoil(socket, raw, kind);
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

function spoil(socket: WebSocket, raw: Duplex, kind: FaultKind): void {
  const halfAFrame = Buffer.of(0x82, 0x10, 0x01);
  socket.send = () => {};
  socket.pong = () => {};
  socket.close = () => {
    if (kind !== "silence") raw.end(kind === "truncate" ? halfAFrame : undefined);
  };
}

/** Feeds a command, and stops reading the socket while the command does not keep up. */
export function feed(socket: WebSocket, input: NodeJS.WritableStream, data: Buffer): void {
  socket.pause();
  input.write(data, () => socket.resume());
}
