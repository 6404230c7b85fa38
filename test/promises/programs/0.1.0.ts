// A program that names everything in this release's API. It must always compile, so it is never edited.
import {
  alsoRequires,
  atLeast,
  atLeastOneOf,
  atMost,
  between,
  type Check,
  type Config,
  type Context,
  cidr,
  conflictsWith,
  type Draft,
  duration,
  exactlyOneOf,
  type Field,
  isUnknown,
  json,
  known,
  type LeafViews,
  type ListViews,
  type Logger,
  type MapViews,
  type Member,
  matches,
  maxLength,
  minLength,
  type ObjectViews,
  oneOf,
  type Plan,
  type Plugin,
  type PrivateState,
  type Provider,
  ProviderError,
  parseDuration,
  provider,
  type Rule,
  retry,
  type Schema,
  type State,
  sameIgnoringCase,
  sameInstant,
  sameJson,
  type TupleViews,
  t,
  Unknown,
  url,
  type WaitFor,
} from "terrasmith";
import {
  type Changes,
  type CommandResult,
  type Harness,
  harness,
  type ResourceHarness,
  type RunningCommand,
  type Workspace,
  type WorkspaceOptions,
  workspace,
} from "terrasmith/testing";

interface Client {
  find(id: string, signal: AbortSignal): Promise<{ id: string; name: string; status: string } | undefined>;
}
declare function connect(...settings: (string | undefined)[]): Promise<Client>;

const even: Check<number> = {
  description: "even",
  test: (value) => (value % 2 ? "must be even" : undefined),
};
const notBoth: Rule<"zone" | "network"> = {
  names: ["zone", "network"],
  description: "",
  broken: ([a]) => !a,
};

const text: Field<LeafViews<string>> = t.string();
const list: Field<ListViews<typeof text>> = t.list(text);
const map: Field<MapViews<typeof text>> = t.map(text);
const object: Field<ObjectViews<{ text: typeof text }>> = t.object({ text });
const tuple: Field<TupleViews<readonly [typeof text]>> = t.tuple([text]);

const settings = { url: text.check(url({ schemes: ["https"] })).env("ACME_URL", "URL") } satisfies Schema;
const acme: Provider<typeof settings, Client> = provider("acme", {
  description: "Acme.",
  schema: settings,
  configure: ({ config, terraformVersion }) => connect(config.url, terraformVersion),
});

const schema = {
  id: text.computed().stable(),
  name: text.replace().equals(sameIgnoringCase).check(minLength(1), maxLength(9), matches(/^\w+$/, "a word")),
  status: text.computed().nullable().describe("Its state."),
  size: t.integer().default(2).check(even, atLeast(0), atMost(9), between(0, 9)),
  ratio: t
    .number()
    .optional()
    .check(oneOf([0.5, 1])),
  bytes: t.bigint().optional().deprecated("Use size."),
  wait: t.boolean().optional().local(),
  zone: t.enum(["north", "south"]).optional(),
  network: text.optional().check(cidr()),
  policy: text.optional().check(json()).equals(sameJson),
  expires: text.optional().equals(sameInstant),
  every: text.optional().check(duration()),
  password: text.optional().sensitive().unreadable(),
  password_wo: text.optional().redact().writeOnly(),
  disks: t.set(object).key("text").block(),
  options: t.object({ list: list.optional(), map: map.optional() }).block("group"),
  pair: tuple.optional(),
  anything: t.dynamic().optional(),
  shaped: t.dynamic(object).optional(),
};
type S = typeof schema;

function report({ log, warn, redact, signal }: Context, values: Config<S> | Plan<S> | State<S>): void {
  const { trace, debug, info, error }: Logger = log;
  for (const level of [trace, debug, info, log.warn, error]) level("Seen.", { name: values.name });
  warn("Take care.", { path: ["disks", 0] });
  redact(String(signal.aborted));
}

function settle(waitFor: WaitFor, client: Client, id: string): Promise<{ status: string }> {
  return waitFor(
    "the box",
    async ({ signal, notYet }) =>
      (await retry(() => client.find(id, signal), {
        when: () => 1,
        signal,
        attempts: 3,
        delay: 1,
        maxDelay: 2,
      })) ?? notYet("It is absent."),
    { interval: 1, maxInterval: 2, timeout: parseDuration("1m"), retryOn: () => true },
  );
}

function validate({ config }: { config: Draft<S> }): void {
  if (isUnknown(config.name) || !known(config, "size") || config.size > 0) return;
  throw new ProviderError(`${config.name} is empty.`, { path: "size", cause: new Error() });
}

const remember = (store: PrivateState): void => store.set("seen", store.get("seen") ?? true);

const box = acme.resource("box", {
  deprecated: "Use a crate.",
  schema,
  checks: [
    notBoth,
    conflictsWith("password", "password_wo"),
    exactlyOneOf("zone", "network"),
    atLeastOneOf("zone", "policy"),
    alsoRequires("every", "expires"),
  ],
  identity: ["id"],
  import: { form: "box/ID", parse: ({ id }) => ({ id: id.slice(4) }) },
  version: 1,
  upgrade: { 0: (old) => ({ ...old, name: old.title }) },
  identityVersion: 1,
  upgradeIdentity: { 0: (old) => old },
  moveFrom: [
    {
      type: "old_box",
      provider: "a/old",
      convert: ({ state, version }) => ({ id: `${state.id}${version}` }),
    },
  ],
  timeouts: { create: "1m", read: "1m", update: "1m", delete: "1m" },
  skipReadWhileUnknown: true,
  validate,
  async plan({ config, plan, state, client, replacing, replace, defer, privateState }) {
    if (!(await client())) defer("There is no client.");
    if (state && !replacing && config.size !== plan.size) replace("size");
    remember(privateState);
    return { status: Unknown };
  },
  planDestroy: ({ state, warn }) => warn(`${state.id} will go.`),
  async create(context) {
    context.checkpoint({ id: context.plan.name });
    report(context, context.config);
    return settle(context.waitFor, context.client, context.plan.name);
  },
  read: ({ state, client, signal }) => client.find(state.id, signal),
  update: ({ state, client, waitFor }) => settle(waitFor, client, state.id),
  delete: ({ state, client, signal }) => client.find(state.id, signal),
});

const lookUp = { name: text, id: text.computed() };
const source = acme.dataSource("box", {
  schema: lookUp,
  timeouts: { read: "1m" },
  read: ({ config }) => ({ id: config.name }),
});
const lease = acme.ephemeral("lease", {
  schema: lookUp,
  timeouts: { open: "1m" },
  open: ({ config }) => ({ id: config.name }),
  renew: ({ renewAt }) => renewAt(new Date()),
  close: ({ privateState }) => remember(privateState),
});
const shake = acme.action("shake", {
  schema: { name: text },
  timeouts: { invoke: "1m" },
  plan: ({ config, defer }) => isUnknown(config.name) && defer("It has no name."),
  invoke: ({ config, progress }) => progress(config.name),
});
const boxes = acme.list(box, {
  schema: { prefix: text },
  list: ({ config, limit }) => [{ name: config.prefix, state: { id: `${limit}`, name: "a" } }],
});
const join = acme.function("join", {
  parameters: { glue: text },
  variadic: { words: text },
  returns: text,
  run: ({ glue, words }) => words.join(glue),
});

const members: Member[] = [box, source, lease, shake, boxes, join];
const plugin: Plugin<typeof settings> = acme.plugin(members);
export const described: string[] = [plugin.name, box.kind, box.name];

export async function inProcess(): Promise<unknown[]> {
  const h: Harness = harness(plugin, { config: { url: Unknown }, env: { URL: "https://localhost" } });
  const instance: ResourceHarness<S> = h.resource(box);
  const { action, planned, replace } = await instance.plan({ name: Unknown });
  const { state } = await instance.apply(
    { name: "a", timeouts: { create: "2m" } },
    { atPlan: { name: Unknown } },
  );
  if (instance.tainted) instance.untaint();
  h.interrupt();
  return [
    [action, planned.size, replace[0], state.id.length, instance.state?.id, h.warnings[0], h.logs[0]],
    (await instance.refresh())?.id,
    (await instance.import("box/a")).id,
    (await instance.restore({ title: "a" }, { version: 0 })).id,
    await instance.destroy(),
    (await h.read(source, { name: "a" })).id,
    (await h.open(lease, { name: "a" })).id,
    (await h.invoke(shake, { name: "a" })).length,
    (await h.query(boxes, { prefix: "a" })).map(({ name, state }) => name + state.id),
    (await h.call(join, "-", "a", "b")).length,
  ];
}

export async function underCli(): Promise<unknown[]> {
  const providers = { acme: new URL(import.meta.url), "example.com/a/other": "other.ts" };
  const options: WorkspaceOptions = {
    cli: "tofu",
    providers,
    env: {},
    variables: { a: "1" },
    stateFile: "old",
  };
  const tf: Workspace = await workspace(options);
  await tf.write("");
  await tf.import("acme_box.a", "box/a");
  const changes: Changes[] = [await tf.plan(""), await tf.apply(""), await tf.refresh(), await tf.destroy()];
  const running: RunningCommand = await tf.start(["apply"]);
  running.interrupt();
  await running.killProviders();
  const { code, stdout, stderr }: CommandResult = await running.result;
  tf.env.TF_LOG = "trace";
  return [
    [changes[0]?.a === "replace", code, stdout + stderr, tf.dir, tf.warnings[0], tf.logs.length],
    (await tf.state("acme_box.a"))?.id,
    (await tf.outputs()).a,
    (await tf.run(["version"])).code,
    await tf.close(),
  ];
}
