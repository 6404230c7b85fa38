import { STATUS_CODES } from "node:http";
import { parse } from "yaml";
import { loopbackCertificates } from "../../shared/simulator/certificates.js";
import type { Faults } from "../../shared/simulator/faults.js";
import {
  type HttpRequest,
  type HttpResponse,
  type HttpServer,
  serveHttp,
} from "../../shared/simulator/http-server.js";
import { ClusterStore } from "./cluster-store.js";

export interface ClusterSimulator extends HttpServer {
  readonly store: ClusterStore;
  readonly ca: string;
  readonly token: string;
}

/** Kubernetes reports every failure in this shape. */
export function failure(code: number, message: string): object {
  const reason = STATUS_CODES[code]?.replaceAll(" ", "");
  return { kind: "Status", apiVersion: "v1", status: "Failure", code, reason, message };
}

/** Just enough of a Kubernetes API server for the provider: discovery, get, list, apply and delete. */
export async function serveCluster(
  options: { faults?: Faults; uid?: string } = {},
): Promise<ClusterSimulator> {
  const { ca, server: tls } = await loopbackCertificates();
  const store = new ClusterStore(options.uid);
  const token = "simulated-cluster-token";
  const server = await serveHttp({
    tls,
    faults: options.faults,
    errorBody: failure,
    handle: (request) =>
      request.headers.authorization === `Bearer ${token}`
        ? answer(store, request)
        : refuse(401, "Unauthorized"),
  });
  return { ...server, store, ca, token };
}

/** A kubeconfig with a context for each cluster. The first is the current one. */
export function kubeconfigFor(clusters: Record<string, { url: string; ca: string; token: string }>): string {
  const all = Object.entries(clusters);
  return JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    "current-context": all[0]?.[0],
    contexts: all.map(([name]) => ({ name, context: { cluster: name, user: name } })),
    clusters: all.map(([name, { url, ca }]) => ({
      name,
      cluster: { server: url, "certificate-authority-data": btoa(ca) },
    })),
    users: all.map(([name, { token }]) => ({ name, user: { token } })),
  });
}

const refuse = (status: number, message: string): HttpResponse => ({
  status,
  json: failure(status, message),
});
const notServed: HttpResponse = { status: 404, body: "404 page not found\n" };
const pathPattern =
  /^\/(?:api\/(v1)|apis\/([^/]+\/[^/]+))(?:(?:\/namespaces\/([^/]+))?\/([^/]+)(?:\/([^/]+))?)?$/;

function answer(
  store: ClusterStore,
  { method, path, query, headers, text, json }: HttpRequest,
): HttpResponse {
  if (path === "/version") return { json: { major: "1", minor: "34+", gitVersion: "v1.34.0-simulated" } };
  if (path === "/apis") {
    const names = new Set(store.kinds().map(({ groupVersion }) => groupVersion));
    names.delete("v1");
    const groups = [...names].map((groupVersion) => ({
      name: groupVersion.split("/")[0],
      versions: [{ groupVersion }],
    }));
    return { json: { kind: "APIGroupList", groups } };
  }
  const [, core, group, namespace = "", plural, name] = pathPattern.exec(decodeURIComponent(path)) ?? [];
  const resources = store.kinds().filter(({ groupVersion }) => groupVersion === (core ?? group));
  if (!plural) return resources.length > 0 ? { json: { kind: "APIResourceList", resources } } : notServed;
  const kind = resources.find(
    (resource) => resource.name === plural && resource.namespaced === Boolean(namespace),
  );
  if (!kind) return notServed;

  const collection = `${plural}/${namespace}`;
  if (!name) {
    if (method !== "GET") return refuse(405, "The stand-in creates objects only by server-side apply.");
    return {
      json: { kind: `${kind.kind}List`, items: store.list(collection, query.get("labelSelector") ?? "") },
    };
  }
  const key = `${collection}/${name}`;
  if (method === "PATCH" && headers["content-type"] === "application/apply-patch+yaml") {
    if (!query.get("fieldManager")) {
      return refuse(422, "fieldManager: Required value: is required for apply patch");
    }
    if (namespace && !store.objects.has(`namespaces//${namespace}`)) {
      return refuse(404, `namespaces "${namespace}" not found`);
    }
    return { json: store.apply(key, parse(text)) };
  }
  const object = store.objects.get(key);
  if (object === undefined) return refuse(404, `${plural} "${name}" not found`);
  if (method === "PATCH") return { json: store.merge(key, json) };
  if (method === "DELETE") store.delete(key);
  else if (method !== "GET") return refuse(405, `The stand-in does not serve ${method}.`);
  return { json: object };
}
