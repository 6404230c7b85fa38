// Names all that release 0.2.0 offers in "terrasmith/http". It is compiled, and never run.
import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { provider, t } from "terrasmith";
import {
  type Auth,
  auth,
  type ClientOptions,
  type Credentials,
  type Explanation,
  HttpError,
  type Infer,
  type JsonClient,
  jsonClient,
  mergePatch,
  type ObjectShape,
  openSocket,
  type Paging,
  parseJson,
  path,
  proxyFor,
  type Query,
  type Reader,
  type Reply,
  type RequestOptions,
  type Shape,
  secureContextFor,
  shape,
  type TlsSettings,
} from "terrasmith/http";

const acme = provider("acme", {
  schema: { url: t.string(), token: t.string().sensitive() },
  configure: ({ config }) =>
    jsonClient({ url: config.url, headers: { authorization: `Bearer ${config.token}` } }),
});

const schema = {
  id: t.string().computed().stable(),
  cluster: t.string().replace(),
  region: t.string().replace(),
  display_name: t.string().optional(),
  replicas: t.integer().default(2),
  labels: t.map(t.string()).optional(),
  status: t.string().computed(),
};

export const unchecked = acme.resource("unchecked", {
  schema,
  identity: ["id"],
  create: ({ plan, client }) => client.post("/pools", plan),
  read: ({ state, client }) => client.find(path`/pools/${state.id}`),
  update: ({ plan, state, client }) => client.put(path`/pools/${state.id}`, plan),
  delete: ({ state, client }) => client.delete(path`/pools/${state.id}`),
});

const pool = shape.of(
  schema,
  { cluster: false, region: ["region", "id"], replicas: "size", status: shape.string().default("new") },
  "camelCase",
);

export const checked = acme.resource("checked", {
  schema,
  identity: ["cluster", "id"],
  create: ({ plan, client }) =>
    client.post("/pools", pool.write(plan), {
      shape: pool,
      findCreated: () => client.find(path`/regions/${plan.region}/pool`, { shape: pool }),
    }),
  read: ({ state, client }) => client.find(path`/pools/${state.id}`, { shape: pool }),
  update: (context) =>
    context.client.patch(path`/pools/${context.state.id}`, mergePatch(context, pool, { clear: "empty" }), {
      shape: pool,
    }),
  delete: ({ state, client }) => client.delete(path`/pools/${state.id}`),
});

const job = shape.object({
  id: shape.bigint(),
  kind: shape.enum(["build", "test"]),
  done: shape.boolean().default(false),
  share: shape.number().optional(),
  tries: shape.integer().at("status", "tries"),
  notes: shape.map(shape.list(shape.unknown())),
  due: shape.string().transform(
    (text) => new Date(text),
    (date) => date.toISOString(),
  ),
});
const read: Infer<typeof job> = job.read(parseJson("{}"));
export const values: [bigint, "build" | "test", number | undefined, Date] = [
  read.id,
  read.kind,
  read.share,
  read.due,
];
export const written: Record<string, unknown> = job.write({ done: true });
export const shapes: [Shape<string>, ObjectShape<{ a: string }, { a?: string }>, Reader<number>] = [
  shape.string(),
  shape.object({ a: shape.string() }),
  { read: Number },
];

const tls: TlsSettings = { ca: "", systemRoots: true, insecure: false, cert: "", key: "", serverName: "" };
const custom: Auth = {
  credentials: ({ signal, proxy }): Credentials => ({ headers: { a: `${signal}${proxy}` }, query: {}, tls }),
  forget: () => true,
};
export const ways: Auth[] = [
  auth.bearer("token"),
  auth.bearer(async () => ({ token: "token", expiresIn: 60 })),
  auth.apiKey("key", { header: "x-key" }),
  auth.apiKey("key", { query: "key" }),
  auth.basic("user", "password"),
  auth.oauth({ tokenUrl: "", clientId: "", clientSecret: "", scopes: [], parameters: {}, inBody: true }),
];

const paging: Paging = {
  style: "page",
  parameter: "p",
  first: 0,
  size: { parameter: "n", value: 10 },
  page: { read: () => ({ items: [], total: 0, next: "" }) },
};
const explain = ({ text }: Reply): Explanation => ({ message: text, code: "E", foreign: false });
const options: ClientOptions = {
  url: "",
  auth: custom,
  tls,
  proxy: "",
  timeout: 1,
  maxReplyBytes: 1,
  requestsPerSecond: 1,
  retry: { attempts: 1, delay: 1, when: (error, idempotent) => error.transient && idempotent },
  paging,
  explain,
  advice: ({ status }) => `${status}`,
};

export async function use(signal: AbortSignal, response: IncomingMessage): Promise<unknown> {
  const client: JsonClient = jsonClient(options);
  const query: Query = { a: [1, "b"], c: undefined };
  const each: RequestOptions<Infer<typeof job>> = {
    shape: job,
    query,
    signal,
    idempotent: true,
    summary: "",
  };
  for await (const { tries } of client.items("/jobs", { ...each, paging, maxItems: 1 })) tries.toFixed();
  const accepted: Reply = await client.request("POST", "/jobs", { body: {} });
  await client.poll(accepted, { shape: job, until: ({ done }) => done, what: "the job", interval: 1 });
  const { id } = await client.get("/jobs/1", each);
  client.close();

  const url = new URL(accepted.url);
  const made = new HttpError("", {
    failure: "cut",
    reply: accepted,
    transient: true,
    uncertain: true,
    cause: 1,
  });
  const { failure, explanation, notFound, retryAfter } = await HttpError.fromResponse(response, {
    method: "GET",
    url,
  });
  const opened: Socket = await openSocket(url, { tls, proxy: proxyFor(url, "")?.href, signal, alpn: "h2" });
  const { bytes, json } = accepted;
  return [id, made, failure, explanation, notFound, retryAfter, opened, bytes, json, secureContextFor(tls)];
}
