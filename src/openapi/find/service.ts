// What the provider's own settings and client need to know.
import type { Resource, Service } from "../model.js";
import type { RootMarks } from "../read/marks.js";
import type { Operation } from "../read/operations.js";
import { type Json, listAt, objectAt, textAt } from "../read/parse.js";

/** Takes the path of the description's server, but never its host. */
export function serviceOf(
  description: Json,
  marks: RootMarks,
  operations: readonly Operation[],
  resources: readonly Resource[],
): Service {
  const schemes = Object.values(
    objectAt(description.securityDefinitions ?? objectAt(description.components).securitySchemes),
  ).map(objectAt);
  const has = (...kinds: string[]): boolean =>
    schemes.some(({ type, scheme }) => kinds.includes(String(type === "http" ? scheme : type).toLowerCase()));
  const probe = marks.probe === false ? undefined : (marks.probe ?? probeOf(operations, resources));
  const reads = resources.flatMap(({ read }) => ("parts" in read ? read.operation : []));
  return {
    title: textAt(objectAt(description.info).title),
    basePath: basePathOf(description),
    hasToken: has("bearer", "oauth2", "openidconnect"),
    hasPassword: has("basic"),
    apiKey: apiKeyOf(schemes),
    probe,
    emptyNotFound:
      marks.emptyNotFound ??
      (probe !== undefined && reads.length > 0 && reads.every((read) => read.hasEmptyNotFound)),
  };
}

function basePathOf({ basePath, servers }: Json): string | undefined {
  const { url, variables } = objectAt(listAt(servers)[0]);
  const filled = textAt(url)?.replace(
    /\{([^}]*)\}/g,
    (all, name: string) => textAt(objectAt(objectAt(variables)[name]).default) ?? all,
  );
  const path = (textAt(basePath) ?? filled)?.replace(/^([^/]*:)?\/\/[^/]*/, "").replace(/\/+$/, "");
  return path?.startsWith("/") && !path.includes("{") ? path : undefined;
}

/** Of several keys, the one that is most likely the credential: others impersonate, or carry a second factor. */
function apiKeyOf(schemes: readonly Json[]): Service["apiKey"] {
  const rank = ({ name, description, in: place }: Json): number =>
    (/authorization|key|token/i.test(String(name)) ? 0 : 4) +
    (/deprecated/i.test(String(description)) ? 2 : 0) +
    (place === "header" ? 0 : 1);
  const [key] = schemes
    .filter(({ type, name }) => type === "apiKey" && textAt(name))
    .sort((a, b) => rank(a) - rank(b));
  if (!key) return undefined;
  const prefix = /^authorization$/i.test(String(key.name))
    ? /["'`](bearer|token)[ "'`]/i.exec(String(key.description))?.[1]
    : undefined;
  return { place: String(key.in), name: String(key.name), prefix };
}

/** A path that exists whatever objects do: one that tells the service's health, or else a list at the top. */
function probeOf(operations: readonly Operation[], resources: readonly Resource[]): string | undefined {
  const plain = operations
    .filter(({ method, path, deprecated }) => method === "GET" && !deprecated && !path.includes("{"))
    .sort((a, b) => a.path.length - b.path.length);
  const isList = (operation: Operation): boolean =>
    resources.some(({ list }) => list?.route.operation === operation);
  return (
    plain.find(({ path }) => /^(\/(api|v\d+))*\/_?(healthz?|ping|version)\/?$/.test(path)) ??
    plain.find(isList)
  )?.path;
}
