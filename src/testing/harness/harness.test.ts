import { describe, expect, it, vi } from "vitest";
import { provider, sameIgnoringCase, t, Unknown } from "../../index.js";
import { harness } from "./harness.js";

it("sends nothing for an apply that Terraform would never make", async () => {
  const acme = provider("acme");
  const create = vi.fn();
  const pool = acme.resource("pool", { schema: { tags: t.list(t.string()) }, create });
  const instance = harness(acme.plugin([pool])).resource(pool);

  await expect(instance.apply({ tags: [Unknown] })).rejects.toThrow("Give Unknown to plan");
  expect(create).not.toHaveBeenCalled();
  const { state } = await instance.apply({ tags: ["a"] }, { atPlan: { tags: [Unknown] } });
  expect(state).toEqual({ tags: ["a"] });
});

it("gives a delete the private state of its plan, as Terraform does", async () => {
  const acme = provider("acme");
  const seen = [];
  const note =
    (what) =>
    ({ privateState }) =>
      privateState.set("plans", [...(privateState.get("plans") ?? []), what]);
  const pool = acme.resource("pool", {
    schema: { name: t.string() },
    plan: (context) => note(context.state ? "change" : "create")(context),
    planDestroy: note("destroy"),
    create: ({ privateState }) => privateState.set("plans", []),
    delete: ({ privateState }) => void seen.push(privateState.get("plans")),
  });
  const instance = harness(acme.plugin([pool])).resource(pool);

  await instance.apply({ name: "a" });
  await instance.apply({ name: "b" });
  await instance.destroy();
  expect(seen).toEqual([["change", "create"], ["destroy"]]);
});

/** A resource over a service that keeps its objects in a map, with any of its options replaced. */
function books(changes = {}, providerOptions = {}) {
  const shelf = new Map();
  const acme = provider("acme", { configure: () => shelf, ...providerOptions });
  const book = acme.resource("book", {
    schema: {
      name: t.string().replace(),
      title: t.string().optional().equals(sameIgnoringCase),
      tags: t.set(t.string()).optional(),
      pin: t.string().optional().unreadable(),
    },
    identity: ["name"],
    create: ({ plan, client }) =>
      void client.set(plan.name, { ...plan, title: plan.title?.toUpperCase(), tags: plan.tags ?? [] }),
    read: ({ state, client }) => client.get(state.name),
    update() {},
    delete: ({ state, client }) => client.delete(state.name),
    ...changes,
  });
  const plugin = acme.plugin([book]);
  return { shelf, plugin, book, copy: harness(plugin).resource(book) };
}

const dune = { name: "dune", title: "Dune", pin: "1234" };

describe("verifyImport", () => {
  it("passes respelled and unreadable values, by identity and by ID, and leaves the state alone", async () => {
    const { copy } = books();
    await expect(copy.verifyImport()).rejects.toThrow("has none. Apply it first.");
    await copy.apply(dune);
    await copy.verifyImport();
    await copy.verifyImport({ id: "dune" });
    await expect(copy.verifyImport({ id: "emma" })).rejects.toThrow('non-existent remote object "emma"');
    expect(copy.state).toEqual(dune);
  });

  it("names an attribute that read only copies from the state", async () => {
    const { copy } = books({ read: ({ state }) => state });
    await copy.apply(dune);
    await expect(copy.verifyImport()).rejects.toThrow("After an import of acme_book, title is missing.");
    await copy.verifyImport({ ignore: ["title"] });
  });

  it("fails an import that the next apply would replace", async () => {
    const { copy } = books({
      plan: ({ state, replace }) => void (state && !state.pin && replace("title")),
      read: ({ state }) => state,
    });
    await copy.apply(dune);
    await expect(copy.verifyImport({ ignore: ["title"] })).rejects.toThrow("would be replaced, for title");
  });
});

it("fails a destroy that leaves the object, and only when asked to verify it", async () => {
  const [sound, idle] = [books(), books({ delete() {} })];
  for (const { copy } of [sound, idle]) await copy.apply(dune);
  await sound.copy.verifyDestroy();
  expect([sound.shelf.size, sound.copy.state]).toEqual([0, undefined]);
  await expect(idle.copy.verifyDestroy()).rejects.toThrow("read still finds the object");
  await idle.copy.apply(dune);
  await idle.copy.destroy();
});

it("moves an object from another type, of the provider that is named", async () => {
  const convert = ({ state, version }) => ({ name: version === 1 ? state.slug : state.id });
  const { copy, shelf } = books({ moveFrom: [{ type: "old_volume", provider: "corp/old", convert }] });
  shelf.set("dune", { title: "DUNE" });
  const provider = "registry.example/corp/old";

  await expect(copy.moveFrom("old_volume", { id: "dune" })).rejects.toThrow("only: old_volume of corp/old");
  await expect(copy.moveFrom("old_volume", { id: "emma" }, { provider })).rejects.toThrow("finds no object");
  expect(await copy.moveFrom("old_volume", '{"slug":"dune"}', { provider, version: 1 })).toEqual({
    name: "dune",
    title: "DUNE",
  });
  expect((await copy.plan({ name: "dune", title: "Dune" })).action).toBe("none");
});

it("gives handlers a fake client, with no settings and neither of the provider's hooks", async () => {
  const hook = vi.fn();
  const { plugin, book } = books({}, { schema: { token: t.string() }, configure: hook, close: hook });
  const client = new Map();
  await harness(plugin, { client }).resource(book).apply(dune);
  expect([...client.keys()]).toEqual(["dune"]);
  expect(hook).not.toHaveBeenCalled();
  await expect(harness(plugin, { client, config: {} }).resource(book).apply(dune)).rejects.toThrow("token");
});

it("ends the steps under way when it is closed, and releases their client", async () => {
  const close = vi.fn();
  const create = vi.fn(({ waitFor }) => waitFor("the end of time", () => false));
  const { plugin, book } = books({ create }, { close });
  const h = harness(plugin);
  const applying = expect(h.resource(book).apply(dune)).rejects.toThrow("Interrupted");
  await vi.waitUntil(() => create.mock.calls.length);

  await h.close();
  expect(close).toHaveBeenCalledOnce();
  await applying;
  await expect(h.resource(book).plan(dune)).rejects.toThrow("The harness is closed.");
});
