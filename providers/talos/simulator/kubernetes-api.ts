import type { Faults } from "../../shared/simulator/faults.js";
import { type HttpRequest, type HttpResponse, serveHttp } from "../../shared/simulator/http-server.js";
import { at, recordAt, stringAt } from "../../shared/simulator/json.js";
import type { Listener } from "../../shared/simulator/listen.js";
import { collections, type KubernetesObject, nodeOf, objectsOf, workloadsOf } from "./kubernetes-objects.js";
import type { Machine } from "./machine.js";
import { certify, type Pair } from "./pki.js";

/** For discovery: the resources of each API version, with their kinds and whether they are namespaced. */
const RESOURCES: Readonly<Record<string, readonly [string, string, boolean][]>> = {
  "/api/v1": [
    ["nodes", "Node", false],
    ["pods", "Pod", true],
    ["pods/eviction", "Eviction", true],
    ["serviceaccounts", "ServiceAccount", true],
  ],
  "/apis/apps/v1": [["daemonsets", "DaemonSet", true]],
  "/apis/rbac.authorization.k8s.io/v1": [["clusterrolebindings", "ClusterRoleBinding", false]],
};

const statusOf = (code: number, message: string, reason = ""): object => ({
  kind: "Status",
  apiVersion: "v1",
  status: code < 300 ? "Success" : "Failure",
  message,
  reason,
  code,
});
const answer = (code: number, message: string, reason?: string): HttpResponse => ({
  status: code,
  json: statusOf(code, message, reason),
});
const notFound = (name: string): HttpResponse => answer(404, `"${name}" not found`, "NotFound");
const typed = (kind: string, object: object, apiVersion = "v1"): HttpResponse => ({
  json: { kind, apiVersion, ...object },
});

/** As much of a cluster's Kubernetes API as a health check, a drain and an upgrade use. */
export class KubernetesApi {
  /** What server-side apply has stored, by path. */
  readonly applied: Map<string, unknown> = new Map();

  constructor(
    private readonly authority: Pair,
    private readonly site: readonly Machine[],
    private readonly isReady: () => boolean,
  ) {}

  async serve(faults: Faults): Promise<Listener> {
    const { authority } = this;
    const server = await certify({ subject: "CN=kube-apiserver", issuer: authority, names: ["127.0.0.1"] });
    const tls = { ...server, clientCa: authority.cert };
    return serveHttp({ tls, faults, errorBody: statusOf, handle: (request) => this.#handle(request) });
  }

  get #machines(): Machine[] {
    return this.site.filter(
      ({ config, registration }) =>
        (config ?? registration?.config)?.kubernetesAuthority.cert === this.authority.cert,
    );
  }

  #handle(request: HttpRequest): HttpResponse {
    const { method, path, query } = request;
    if (path === "/readyz")
      return this.isReady() ? { body: "ok" } : { status: 500, body: "readyz check failed" };
    const machines = this.#machines;
    if (!machines.some((machine) => machine.servesEtcd()))
      return answer(500, "etcdserver: request timed out");
    const objects = objectsOf(machines);
    const pods = [...objects.Pod, ...machines.flatMap(workloadsOf)];

    const kind = collections[path];
    if (kind) return list(kind, path, query, objects[kind]);
    if (path === "/api/v1/pods") return list("Pod", path, query, pods);
    const resources = RESOURCES[path]?.map(([name, kind, namespaced]) => ({
      name,
      kind,
      namespaced,
      ...(kind === "Eviction" && { group: "policy", version: "v1" }),
    }));
    if (resources)
      return typed("APIResourceList", { groupVersion: path.replace(/^\/apis?\//, ""), resources });

    if (request.headers["content-type"] === "application/apply-patch+yaml") {
      if (!query.has("fieldManager")) return answer(422, "fieldManager is required", "Invalid");
      this.applied.set(path, request.json);
      return { json: request.json };
    }
    const [, resource, name = "", isEviction] =
      /\/(nodes|pods|daemonsets)\/([^/]+)(\/eviction)?$/.exec(path) ?? [];
    if (!resource) return { status: 404, body: "404 page not found" };
    if (resource === "nodes") {
      const machine = machines.find(({ hostname, registration }) => hostname === name && registration);
      return machine ? changeNode(machine, request) : notFound(name);
    }
    const found = (resource === "pods" ? pods : objects.DaemonSet).find(
      ({ metadata }) => metadata.name === name,
    );
    if (!found) return notFound(name);
    if (isEviction && method === "POST") return evict(machines, name);
    return resource === "pods" ? typed("Pod", found) : typed("DaemonSet", found, "apps/v1");
  }
}

/** Of label selectors it knows `key = value` and `key in (values)`, and of fields a pod's node. */
function list(kind: string, path: string, query: URLSearchParams, all: KubernetesObject[]): HttpResponse {
  const [key, ...values] = (query.get("labelSelector") ?? "").split(/\s+in\s+\(|[\s=,)]+/).filter(Boolean);
  const node = /spec\.nodeName=([^,]*)/.exec(query.get("fieldSelector") ?? "")?.[1];
  const items = all.filter(
    ({ metadata, spec }) =>
      (!key || values.includes(metadata.labels[key] ?? "")) && (node === undefined || spec.nodeName === node),
  );
  return typed(`${kind}List`, { metadata: {}, items }, path.startsWith("/apis/") ? "apps/v1" : "v1");
}

function changeNode(machine: Machine, { method, json }: HttpRequest): HttpResponse {
  const { condition, registration } = machine;
  if (method === "DELETE") {
    const uid = stringAt(json, "preconditions", "uid");
    if (uid !== undefined && uid !== registration?.uid) return answer(409, "the UID differs", "Conflict");
    machine.registration = undefined;
    condition.cordoned = false;
    machine.record("delete-node");
    return answer(200, "deleted");
  }
  for (const [key, value] of Object.entries(recordAt(json, "metadata", "annotations") ?? {})) {
    if (value === null) registration?.annotations.delete(key);
    else registration?.annotations.set(key, String(value));
  }
  const unschedulable = at(json, "spec", "unschedulable");
  if (unschedulable !== undefined && (unschedulable === true) !== condition.cordoned) {
    condition.cordoned = unschedulable === true;
    machine.record(condition.cordoned ? "cordon" : "uncordon");
  }
  return typed("Node", nodeOf(machine));
}

function evict(machines: readonly Machine[], name: string): HttpResponse {
  for (const machine of machines) {
    const { condition } = machine;
    const pod = condition.workloads.find((candidate) => candidate.name === name);
    if (!pod) continue;
    if (pod.guarded) return answer(429, "its disruption budget allows no eviction", "TooManyRequests");
    condition.workloads = condition.workloads.filter((other) => other !== pod);
    machine.record("evict");
  }
  return answer(201, "evicted");
}
