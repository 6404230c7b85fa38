import { createHash } from "node:crypto";
import { messageOf } from "terrasmith";
import {
  type HttpRequest,
  type HttpResponse,
  type HttpServer,
  serveHttp,
} from "../../../shared/simulator/http-server.js";
import { canonical } from "./canonical.js";
import { extensionsOf, overlaysOf, versions } from "./catalogue.js";

export interface Factory extends HttpServer {
  /** The text of each schematic, by its ID. */
  readonly schematics: Map<string, string>;
}

const refusal = (status: number, reason: string): HttpResponse => ({
  status,
  headers: { "content-type": "text/plain; charset=utf-8" },
  body: `${reason}\n`,
});

/** An Image Factory that builds no images. With `login`, as `user:password`, schematics need it. */
export async function serveFactory({ login }: { login?: string } = {}): Promise<Factory> {
  const schematics = new Map<string, string>();

  function create(text: string): HttpResponse {
    try {
      const schematic = canonical(text);
      const id = createHash("sha256").update(schematic).digest("hex");
      schematics.set(id, schematic);
      return { status: 201, json: { id, schematic } };
    } catch (error) {
      return refusal(400, messageOf(error));
    }
  }

  function handle({ method, path, headers, text }: HttpRequest): HttpResponse {
    const route = `${method} ${path}`;
    if (route === "GET /versions") return { json: versions };
    const [, version, kind] = /^GET \/version\/v?([^/]+)\/(extensions|overlays)\/official$/.exec(route) ?? [];
    if (version) return official(`v${version}`, kind === "extensions" ? extensionsOf : overlaysOf);

    if (login && headers.authorization !== `Basic ${Buffer.from(login).toString("base64")}`) {
      return refusal(401, "a login is needed");
    }
    if (route === "POST /schematics") return create(text);
    const stored = schematics.get(route.replace("GET /schematics/", ""));
    return stored
      ? { headers: { "content-type": "application/yaml" }, body: stored }
      : refusal(404, "not found");
  }

  return { ...(await serveHttp({ handle })), schematics };
}

function official(version: string, listOf: (version: string) => object[]): HttpResponse {
  if (!/^v\d+\.\d+\.\d+/.test(version)) return refusal(500, "internal server error");
  return versions.includes(version)
    ? { json: listOf(version) }
    : refusal(404, `there is no version ${version}`);
}
