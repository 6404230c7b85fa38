import { randomUUID } from "node:crypto";
import type { Faults } from "../../shared/simulator/faults.js";
import { type HttpResponse, type HttpServer, serveHttp } from "../../shared/simulator/http-server.js";
import { parseJson, stringsAt } from "../../shared/simulator/json.js";
import type { ServerTls } from "../../shared/simulator/listen.js";
import type { Machine } from "./machine.js";
import { dockerDriver, execDriver } from "./nomad-exec.js";
import { serveUpgrades, type UpgradeRequest } from "./upgrades.js";

export interface NomadServer extends HttpServer {
  readonly token: string;
  /** Has read-job, but not alloc-exec. */
  readonly readerToken: string;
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

/** A Nomad agent with ACLs on and two allocations of one task each: the first on `exec`, the second on `docker`. */
export async function serveNomad(
  machine: Machine,
  options: { faults?: Faults; tls?: ServerTls } = {},
): Promise<NomadServer> {
  const [token, readerToken] = [randomUUID(), randomUUID()];
  const mayRead = (given: unknown): boolean => given === token || given === readerToken;
  const server = await serveHttp({
    ...options,
    handle: (request) => (mayRead(request.headers["x-nomad-token"]) ? answer(request) : denied),
  });
  // The agent upgrades before it checks anything, so each refusal arrives as the reason for a close.
  serveUpgrades(server, ({ path, query, headers }) => (socket) => {
    const found = allocations.find(({ ID }) => path === `/v1/client/allocation/${ID}/exec`);
    if (!found) return socket.close(1008, "Unknown allocation");
    if (headers["x-nomad-token"] !== token) return socket.close(1011, "Permission denied");
    if (query.get("task") !== task) return socket.close(1011, "task not found");
    const driver = found.ID === allocation ? execDriver : dockerDriver;
    return driver(socket, machine.start(stringsAt(parseJson(query.get("command") ?? ""))));
  });
  return { ...server, token, readerToken, allocation, task };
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
