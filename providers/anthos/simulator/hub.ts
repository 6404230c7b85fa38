import { parse } from "yaml";
import {
  type HttpRequest,
  type HttpServer,
  type HttpServerOptions,
  serveHttp,
} from "../../shared/simulator/http-server.js";
import { stringAt, stringMapAt } from "../../shared/simulator/json.js";
import { agentManifest } from "./agent-manifest.js";
import { membershipCr, membershipCrd } from "./exclusivity-manifest.js";
import { HubRefusal, HubState } from "./hub-state.js";

export interface HubSimulator extends HttpServer {
  readonly state: HubState;
  readonly token: string;
}

const statusNames: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  409: "ALREADY_EXISTS",
  429: "RESOURCE_EXHAUSTED",
  503: "UNAVAILABLE",
};

const errorBody = (code: number, message: string, status = statusNames[code]): object => ({
  error: { code, message, status },
});

/** A stand-in for the GKE Hub's REST API. */
export async function serveHub(
  options: Pick<HttpServerOptions, "faults" | "tls"> = {},
): Promise<HubSimulator> {
  const state = new HubState();
  const token = "ya29.simulated-access-token";
  state.tokens.add(token);
  const server = await serveHttp({
    ...options,
    errorBody,
    handle(request) {
      state.advance();
      try {
        const json = answer(state, request);
        return json ? { json } : { status: 404, body: "<html><title>Error 404 (Not Found)</title></html>" };
      } catch (error) {
        if (error instanceof HubRefusal) {
          return { status: error.code, json: errorBody(error.code, error.message, error.status) };
        }
        throw error;
      }
    },
  });
  return { ...server, state, token };
}

const pathPattern = /^\/(v1|v1alpha)\/projects\/([^/]+)\/locations\/global\/(\w+)(?:\/([^/:]+))?(:\w+)?$/;

function answer(state: HubState, { method, path, query, headers, json }: HttpRequest): object | undefined {
  const [, version, project, collection, id, verb = ""] = pathPattern.exec(decodeURIComponent(path)) ?? [];
  if (project === undefined) return undefined;
  if (!state.tokens.has(headers.authorization?.replace(/^Bearer /, "") ?? "")) {
    throw new HubRefusal(401, "Request had invalid authentication credentials.");
  }
  if (state.deniedMethods.has(method)) throw new HubRefusal(403, `The caller may not ${method} ${path}.`);
  const number = state.projects.get(project);
  if (!number) throw new HubRefusal(403, `Permission denied on resource project ${project}.`);

  const name = `projects/${project}/locations/global/${collection}/${id}`;
  const ownerId = (membership: unknown): string =>
    `//gkehub.googleapis.com/projects/${number}/locations/global/memberships/${membership}`;
  const ownerInCluster = (): string | undefined =>
    stringAt(parse(query.get("crManifest") ?? ""), "spec", "owner", "id");
  const accept = (...known: string[]): void => {
    const unknown = [...query.keys()].find((key) => !known.includes(key));
    if (unknown) throw new HubRefusal(400, `Invalid JSON payload received. Unknown name "${unknown}".`);
  };
  const bytes = (key: string): string => {
    const value = query.get(key) ?? "";
    if (!/^[\w+/-]*={0,2}$/.test(value)) throw new HubRefusal(400, `Base64 decoding failed for "${value}"`);
    return value;
  };

  switch (`${method} ${version} ${collection}${id ? "/*" : ""}${verb}`) {
    case "GET v1 operations/*":
      accept();
      return state.operation(name);
    case "GET v1 memberships/*":
      accept();
      return state.membership(name);
    case "POST v1 memberships":
      accept("membershipId", "requestId");
      return state.start(project, query.get("requestId"), () =>
        create(state, project, query.get("membershipId") ?? "", json),
      );
    case "PATCH v1 memberships/*":
      accept("updateMask", "requestId");
      if (query.get("updateMask") !== "labels")
        throw new HubRefusal(400, "The stand-in updates only labels.");
      return state.start(project, query.get("requestId"), () => relabel(state, name, json));
    case "DELETE v1 memberships/*":
      accept("requestId", "force");
      return state.start(project, query.get("requestId"), () =>
        remove(state, name, query.get("force") === "true"),
      );
    case "GET v1 memberships/*:generateConnectManifest":
      accept("namespace", "proxy", "version", "isUpgrade", "registry", "imagePullSecretContent");
      return {
        manifest: agentManifest({
          project,
          membership: state.membership(name).name,
          namespace: query.get("namespace") || "gke-connect",
          version: query.get("version") || state.version,
          registry: query.get("registry") || "gcr.io/gkeconnect",
          proxy: bytes("proxy"),
          pullSecret: bytes("imagePullSecretContent"),
          isUpgrade: query.get("isUpgrade") === "true",
        }),
      };
    case "GET v1alpha memberships:validateExclusivity": {
      accept("intendedMembership", "crManifest");
      const owner = ownerInCluster();
      const free = owner === undefined || owner === ownerId(query.get("intendedMembership"));
      return {
        status: free ? {} : { code: 6, message: "The cluster is already registered to another Hub." },
      };
    }
    case "GET v1alpha memberships/*:generateExclusivityManifest":
      accept("crdManifest", "crManifest");
      state.membership(name);
      return {
        crdManifest: query.get("crdManifest") ? undefined : membershipCrd,
        crManifest: ownerInCluster() === ownerId(id) ? undefined : membershipCr(ownerId(id)),
      };
    default:
      return undefined;
  }
}

function create(state: HubState, project: string, id: string, body: unknown): (failed: boolean) => object {
  if (!/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(id)) {
    throw new HubRefusal(400, `Invalid membership id "${id}".`);
  }
  const name = `projects/${project}/locations/global/memberships/${id}`;
  if (state.memberships.has(name)) throw new HubRefusal(409, `Resource '${name}' already exists`);
  const labels = labelsOf(body);
  const membership = Object.assign(state.register(project, id, stringAt(body, "externalId")), { labels });
  membership.state = { code: "CREATING" };
  return (failed) => {
    if (failed) state.memberships.delete(name);
    membership.state = { code: "READY" };
    return membership;
  };
}

function labelsOf(body: unknown): Record<string, string> {
  const labels = stringMapAt(body, "labels");
  for (const [key, value] of Object.entries(labels)) {
    if (!/^[a-z][-_a-z0-9]{0,62}=[-_a-z0-9]{0,63}$/.test(`${key}=${value}`)) {
      throw new HubRefusal(400, `The label "${key}" is not valid.`);
    }
  }
  return labels;
}

function relabel(state: HubState, name: string, body: unknown): (failed: boolean) => object {
  const membership = state.membership(name);
  const labels = labelsOf(body);
  if (membership.state.code !== "READY") {
    throw new HubRefusal(409, `Another operation is running on '${name}'.`, "ABORTED");
  }
  membership.state = { code: "UPDATING" };
  return (failed) => Object.assign(membership, { state: { code: "READY" } }, !failed && { labels });
}

function remove(state: HubState, name: string, force: boolean): (failed: boolean) => object {
  const membership = state.membership(name);
  const subresources = [...state.subresources].filter((other) => other.startsWith(`${name}/`));
  if (subresources.length > 0 && !force) {
    throw new HubRefusal(
      400,
      `'${name}' still has subresources: ${subresources.join(", ")}`,
      "FAILED_PRECONDITION",
    );
  }
  membership.state = { code: "DELETING" };
  return (failed) => {
    if (failed) membership.state = { code: "READY" };
    else {
      state.memberships.delete(name);
      for (const subresource of subresources) state.subresources.delete(subresource);
    }
    return {};
  };
}
