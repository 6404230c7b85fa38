// Artifactory's search by AQL.
import { auth, type Infer, jsonClient, shape } from "terrasmith/http";
import { renderTemplate } from "./template.js";
import { parseTemplate } from "./template-syntax.js";

/** Patterns, in which `*` and `?` are wildcards. */
export interface Criteria {
  readonly repo?: string | undefined;
  readonly path?: string | undefined;
  readonly name?: string | undefined;
  readonly properties?: Readonly<Record<string, string>> | undefined;
}

export interface Artifactory {
  readonly host: string;
  /** With one, the token is sent as its password. */
  readonly username?: string | undefined;
  readonly token: string;
}

/** A query of the user's own may include only some of these. */
const text = shape.string().default("");
const item = shape.object({
  repo: text,
  path: text,
  name: text,
  type: text,
  sha256: text,
  size: shape.bigint().optional(),
});

/** Finds the items that match every criterion, newest first. */
export function queryFor({ repo, path, name, properties = {} }: Criteria): string {
  const patterns = [
    ...Object.entries({ repo, path, name }).filter(([, pattern]) => pattern),
    ...Object.entries(properties).map(([key, pattern]) => [`@${key}`, pattern]),
  ];
  const criteria = Object.fromEntries(patterns.map(([field, $match]) => [field, { $match }]));
  return `items.find(${JSON.stringify(criteria)}).include("*", "property.*").sort({"$desc": ["modified"]})`;
}

/** Fills in a Go template with the fields that the origin gives it. */
export function queryFrom(
  template: string,
  { repo = "", path = "", name = "", properties = {} }: Criteria,
): string {
  const fields = { Repo: repo, Path: path, Name: name, Limit: "1" };
  return renderTemplate(parseTemplate(template), {
    ...fields,
    Properties: new Map(Object.entries(properties)),
  });
}

export async function search(
  { host, username, token }: Artifactory,
  query: string,
): Promise<Infer<typeof item>[]> {
  const client = jsonClient({ url: host, auth: username ? auth.basic(username, token) : auth.bearer(token) });
  const reply = client.post("/api/search/aql", Buffer.from(query), {
    headers: { "content-type": "text/plain" },
    idempotent: true,
    shape: shape.within("results", shape.list(item)),
    summary: "Artifactory could not be searched.",
    advice: ({ status }) => {
      if (status === 401 || status === 403) return "Check token. An API key also needs username.";
      return status === 404 ? "Check host, which usually ends in /artifactory." : undefined;
    },
  });
  return reply.finally(client.close);
}
