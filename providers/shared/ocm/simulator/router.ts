import type { HttpRequest, HttpResponse } from "../../simulator/http-server.js";
import { orNotFound } from "./errors.js";
import type { Service } from "./model.js";
import { parseOrder, parseSearch } from "./search.js";

export interface RouteRequest {
  readonly service: Service;
  readonly query: URLSearchParams;
  readonly body: unknown;
}

/** By `VERB /path`, where each `*` stands for a segment and is passed on. Only a path of another service starts with `/api/`. */
export type Routes = Record<string, (request: RouteRequest, ...segments: string[]) => unknown>;

const prefix = "/api/clusters_mgmt/v1";
const successCodes: Record<string, number> = { POST: 201, DELETE: 204 };

export function route(routes: Routes, service: Service, request: HttpRequest): HttpResponse {
  const { method, path, query, json: body } = request;
  const [response] = Object.entries(routes).flatMap(([pattern, handle]) => {
    const source = pattern.replace(/ (?!\/api\/)/, ` ${prefix}`).replaceAll("*", "([^/]+)");
    const segments = new RegExp(`^${source}$`).exec(`${method} ${path}`)?.slice(1);
    if (!segments) return [];
    const json = handle({ service, query, body }, ...segments.map(decodeURIComponent));
    return { status: successCodes[method] ?? 200, headers: { "content-type": "application/json" }, json };
  });
  return orNotFound(response, `Path '${path}'`);
}

export function page({ service, query }: RouteRequest, kind: string, all: Iterable<unknown>): unknown {
  const matches = [...all]
    .filter(parseSearch(query.get("search") ?? ""))
    .sort(parseOrder(query.get("order") ?? ""));
  const asked = Number(query.get("size") ?? 100);
  const size = Math.min(asked < 0 ? matches.length : asked, service.settings.pageCap);
  const number = Number(query.get("page") ?? 1);
  const items = matches.slice((number - 1) * size, number * size);
  return {
    kind: `${kind}List`,
    page: items.length > 0 ? number : 0,
    size: items.length,
    total: matches.length,
    items,
  };
}
