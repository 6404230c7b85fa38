// Written against release 0.2.0, with everything that it adds. It must always compile, unedited.
import {
  AlreadyExistsError,
  type CreateContext,
  computedFrom,
  type DeleteContext,
  deadline,
  messageOf,
  type Plan,
  type PlanContext,
  type PrivateValue,
  privateValue,
  provider,
  type ReadContext,
  type Schema,
  type State,
  sleep,
  t,
  type UpdateContext,
  type Upgraded,
  untilAborted,
} from "terrasmith";
import { type Clock, useClock } from "terrasmith/testing";

interface Client {
  add(name: string): Promise<{ id: string }>;
  get(id: string): Promise<{ name: string; cluster: string; size?: number } | undefined>;
  put(id: string, size: number): Promise<void>;
  remove(id: string): Promise<void>;
}
declare const client: Client;

const acme = provider("acme", { configure: () => client });

const schema = {
  id: t.string().computed().stable(),
  cluster: t.string().replace(),
  name: t
    .string()
    .replace()
    .normalize((name) => name.trim()),
  size: t.integer().keepIfOmitted(),
  network: t.string().optional().immutable(),
  zone: t.string().computed().keepIfOmitted("none"),
};
type Pool = typeof schema;

const etags = t.list(t.string());
const seen: PrivateValue<typeof etags> = privateValue("seen", etags);

async function create({ plan, client, checkpoint }: CreateContext<Pool, Client>) {
  const { id } = await client.add(plan.name).catch((cause: unknown) => {
    const options = {
      identity: { id: plan.name },
      importId: plan.name,
      importable: true,
      uncertain: false,
      cause,
    };
    const error = new AlreadyExistsError(messageOf(cause), options);
    throw error.options.uncertain ? cause : error;
  });
  checkpoint({ id });
  return { id };
}

function read({ state, client, importing, privateState }: ReadContext<Pool, Client>) {
  if (importing) seen.set(privateState, [...(seen.get(privateState) ?? []), state.id]);
  return client.get(state.id);
}

async function update({ plan, state, client, changed, signal }: UpdateContext<Pool, Client>) {
  const limit = deadline(1000, { signal, reason: new Error("Too slow.") });
  if (changed("size") || changed("name", "zone")) {
    await untilAborted(client.put(state.id, plan.size), limit.signal).finally(limit.release);
  }
  await sleep(10, signal);
}

function plan({ state, replace }: PlanContext<Pool, Client>): void {
  if (state?.size === 0) replace("size");
}

export const pool = acme.resource("pool", {
  schema,
  identity: ["id"],
  timeouts: { create: "10m" },
  timeoutsBlock: true,
  version: 1,
  upgrade: { 0: ({ title, ...rest }): Upgraded<Pool> => ({ ...rest, name: title }) },
  lock: ({ cluster }) => cluster,
  claim: ({ cluster, name }) => `${cluster}/${name}`,
  plan,
  create,
  read,
  update,
  delete: ({ state, client }: DeleteContext<Pool, Client, "id">) => client.remove(state.id),
});

interface Collection<S extends Schema> {
  save(plan: Plan<S>): Promise<State<S>>;
  find(state: Partial<State<S>>): Promise<State<S> | undefined>;
}

export function collection<S extends Schema>(name: string, schema: S, api: Collection<S>) {
  return acme.resource(name, {
    schema,
    create: ({ plan }: CreateContext<S, Client>) => api.save(plan),
    read: ({ state }) => api.find(state),
    update: ({ plan }) => api.save(plan),
  });
}

const never: Clock["limit"] = () => () => {};
const restore: () => void = useClock({
  pause(_milliseconds, wake) {
    wake();
    return () => {};
  },
  limit: never,
});
restore();

const lazy = provider("lazy", { lazyClient: true, configure: () => client });

export const lazyPool = lazy.resource("pool", {
  schema: { name: t.string(), id: t.string().computed().stable() },
  plan({ refreshed, keep }) {
    if (refreshed) keep("name");
  },
  planDestroy: ({ refuseRecreation }) => refuseRecreation("The name stays taken for a day."),
  create: async ({ plan, client }) => (await client()).add(plan.name),
});

export const queued = acme.action("queued", {
  schema: {},
  invoke: ({ untimed, signal }) => untimed(sleep(10, signal)),
});

export const poolByName = acme.dataSource("pool_by_name", {
  schema: { ...computedFrom({ size: t.integer().default(1) }), name: t.string() },
  read: () => ({ size: 2 }),
});
