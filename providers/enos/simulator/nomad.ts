import { randomUUID } from "node:crypto";
import type { WebSocket } from "ws";
import { booleanAt, parseJson, stringAt, stringsAt } from "../../shared/json.js";
import type { Faults } from "../../shared/simulator/faults.js";
import { type HttpResponse, type HttpServer, serveHttp } from "../../shared/simulator/http-server.js";
import type { ServerTls } from "../../shared/simulator/listen.js";
import { exitCode, type Machine } from "./machine.js";
import { feed, serveUpgrades, type UpgradeRequest } from "./upgrades.js";

export interface NomadServer extends HttpServer {
  readonly token: string;
  readonly allocation: string;
  readonly task: string;
}

const task = "server";
const allocation = "5456bd7a-9fc0-c0dd-6131-cbee77f57577";
const allocations = [
  { ID: allocation, Name: "demo.web[0]", Namespace: "default" },
  { ID: "54e0c1f2-07d3-44be-a1c6-0f4ce5d6b8a9", Name: "report.run[0]", Namespace: "batch" },
];
const denied: HttpResponse = { status: 403, body: "Permission denied" };

/** A Nomad agent with ACLs on and two running allocations, each with one task. */
export async function serveNomad(
  machine: Machine,
  options: { faults?: Faults; tls?: ServerTls } = {},
): Promise<NomadServer> {
  const token = randomUUID();
  const server = await serveHttp({
    ...options,
    handle: (request) => (request.headers["x-nomad-token"] === token ? answer(request) : denied),
  });
  serveUpgrades(server, ({ path, query, headers }) => {
    if (headers["x-nomad-token"] !== token) return denied;
    if (!allocations.some(({ ID }) => path === `/v1/client/allocation/${ID}/exec`)) {
      return { status: 404, body: "alloc not found" };
    }
    // The agent upgrades first, so the client's own complaints arrive as the reason for a close.
    if (query.get("task") !== task) return (socket) => socket.close(1011, "task not found");
    return (socket) => exec(machine, socket, stringsAt(parseJson(query.get("command") ?? "")));
  });
  return { ...server, token, allocation, task };
}

function answer({ path, query }: UpgradeRequest): HttpResponse {
  if (allocations.some(({ ID }) => path === `/v1/client/fs/logs/${ID}`)) {
    return { body: "The task has started.\n" };
  }
  if (path !== "/v1/allocations") return { status: 404, body: "Invalid URL" };
  const prefix = query.get("prefix") ?? "";
  if (!/^([\da-f]{2})*$/.test(prefix.replaceAll("-", ""))) {
    return {
      status: 500,
      body: "alloc lookup failed: index error: Input (without hyphens) must be even length",
    };
  }
  const namespace = query.get("namespace") ?? "default";
  return {
    json: allocations.filter(
      (each) => each.ID.startsWith(prefix) && ["*", each.Namespace].includes(namespace),
    ),
  };
}

async function exec(machine: Machine, socket: WebSocket, command: string[]): Promise<void> {
  const send = (frame: unknown): void => socket.send(JSON.stringify(frame));
  const child = machine.start(command);
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].on("data", (data: Buffer) => send({ [stream]: { data: data.toString("base64") } }));
    child[stream].once("end", () => send({ [stream]: { close: true } }));
  }
  // As with Nomad's exec drivers, the exit waits until input is closed or can no longer be written.
  const inputEnded = new Promise<void>((resolve) => {
    const end = (): void => resolve(void child.stdin.end());
    socket.once("close", end);
    socket.on("message", (message: Buffer) => {
      const frame = parseJson(message.toString());
      const data = stringAt(frame, "stdin", "data");
      if (data) feed(socket, child.stdin, Buffer.from(data, "base64"));
      if (booleanAt(frame, "stdin", "close") || (data && child.stdin.destroyed)) end();
    });
  });

  const code = await exitCode(child);
  await inputEnded;
  send({ exited: true, result: code === 0 ? {} : { exit_code: code } });
  socket.close(1000);
}
