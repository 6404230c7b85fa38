import { randomUUID } from "node:crypto";
import type { Faults } from "../../shared/simulator/faults.js";
import {
  type HttpRequest,
  type HttpResponse,
  type HttpServer,
  serveHttp,
} from "../../shared/simulator/http-server.js";
import { isRecord, stringAt } from "../../shared/simulator/json.js";
import type { ServerTls } from "../../shared/simulator/listen.js";

export interface ClusterSimulation extends HttpServer {
  readonly token: string;
  /** By path. */
  readonly objects: Map<string, unknown>;
}

const reasons: Record<number, string> = { 401: "Unauthorized", 404: "NotFound", 409: "AlreadyExists" };

/** As much of a Kubernetes API server as it takes to hold an agent's objects. Nothing runs, and deletes are instant. */
export async function serveCluster(tls: ServerTls, faults: Faults): Promise<ClusterSimulation> {
  const token = randomUUID();
  const system = { kind: "Namespace", metadata: { name: "kube-system", uid: "simulated-cluster" } };
  const objects = new Map<string, unknown>([["/api/v1/namespaces/kube-system", system]]);

  function store(path: string, object: unknown, status: number): HttpResponse {
    objects.set(path, object);
    return { status, json: object };
  }

  function handle({ method, path, headers, json }: HttpRequest): HttpResponse {
    if (headers.authorization !== `Bearer ${token}`) return failure(401, "Unauthorized");
    const namespace = /\/namespaces\/([^/]+)\//.exec(path)?.[1];
    if (namespace && !objects.has(`/api/v1/namespaces/${namespace}`))
      return failure(404, `no namespace ${namespace}`);
    if (method === "POST") {
      const place = `${path}/${stringAt(json, "metadata", "name")}`;
      if (objects.has(place)) return failure(409, `${place} exists`);
      return store(place, merged(json, { metadata: { uid: randomUUID() } }), 201);
    }
    const object = objects.get(path);
    if (!object) return failure(404, `no ${path}`);
    if (method === "PATCH") return store(path, merged(object, json), 200);
    if (method === "DELETE") {
      const inside = `${path.replace(/^\/api\/v1/, "")}/`;
      for (const key of objects.keys()) if (key === path || key.includes(inside)) objects.delete(key);
    }
    return { json: object };
  }

  const server = await serveHttp({
    tls,
    faults,
    handle,
    errorBody: (code, message) => failure(code, message).json,
  });
  return { ...server, token, objects };
}

function merged(object: unknown, patch: unknown): unknown {
  if (!isRecord(object) || !isRecord(patch)) return patch;
  const changes = Object.entries(patch).map(([name, value]) => [name, merged(object[name], value)]);
  return { ...object, ...Object.fromEntries(changes) };
}

function failure(code: number, message: string): HttpResponse {
  return {
    status: code,
    json: { kind: "Status", apiVersion: "v1", status: "Failure", reason: reasons[code], message, code },
  };
}
