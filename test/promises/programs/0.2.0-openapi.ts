// Written against release 0.2.0, with what generated providers use. It must always compile, unedited.
import { matches, provider, sameIgnoring, t } from "terrasmith";
import {
  awaitOperation,
  clearWhenRemoved,
  createNamed,
  createOnce,
  findItem,
  jsonClient,
  path,
  shape,
  updateBody,
} from "terrasmith/http";
import { type Life, type LifeReport, testLife } from "terrasmith/testing";

const acme = provider("acme", {
  schema: { url: t.string() },
  configure: ({ config }) => jsonClient({ url: config.url, notFound: { probe: "/health", empty: true } }),
});

const schema = {
  id: t.string().computed().stable(),
  name: t.string().check(matches("^[a-z]+$")),
  color: t
    .string()
    .optional()
    .computed()
    .nullable()
    .stable()
    .equals(sameIgnoring({ case: true, space: true, prefix: "#", suffix: ";" })),
  rules: t.list(t.object({ max_age: t.integer(), extra: t.string().optional() })).optional(),
};
const object = shape.of(schema, { "rules.max_age": "maxAge", "rules.extra": shape.jsonText() });
const removal = clearWhenRemoved("color");

const pool = acme.resource("pool", {
  schema,
  identity: ["id"],
  plan: removal.plan,
  async create({ plan, client }) {
    const send = () => client.request("POST", "/pools", { body: object.write(plan) });
    const named = await createNamed({ find: () => client.find("/pools/default"), send, importId: "default" });
    await awaitOperation(client, named);
    const { created, reply } = await createOnce({
      send,
      key: shape.object({ id: shape.string() }),
      within: "data",
      list: () => client.items("/pools"),
      match: { name: plan.name },
      finish: (accepted) => awaitOperation(client, accepted, "/jobs/{id}"),
    });
    reply?.status.toFixed();
    return client.get(path`/pools/${created.id}`, { shape: shape.within("data", object) });
  },
  read: ({ state, client }) => findItem(client.items("/pools"), "id", state.id, object),
  async update(context) {
    const { plan, state, client } = context;
    const body = updateBody({ plan, state }, shape.omit(object, "name"), {
      clear: { color: null },
      merge: true,
    });
    await client.patch(path`/pools/${state.id}`, body);
    removal.done(context);
  },
});

const life: Life = {
  resource: pool,
  path: "/pools/{id}",
  needs: [{ life: () => life, values: { name: "name" } }],
  create: { name: "web" },
  changes: { color: "red" },
  updateOnly: ["color"],
  clears: ["color"],
  importId: ["id"],
};
const report: LifeReport = await testLife(acme.plugin([pool]), life, {
  config: { url: "http://127.0.0.1:1" },
  env: {},
});
report.steps.concat(report.untried);
