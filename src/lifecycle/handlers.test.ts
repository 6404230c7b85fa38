// What handlers are told, and what a schema can declare in their place.
import { AlreadyExistsError, maxLength, privateValue, sameIgnoringCase, t } from "terrasmith";
import { describe, expect, it, vi } from "vitest";
import { id, setUp } from "./fixtures/set-up.js";

describe("changed", () => {
  const schema = {
    size: t.integer(),
    name: t.string().equals(sameIgnoringCase),
    tags: t.set(t.string()).optional(),
    labels: t.map(t.string()).optional(),
    wait: t.boolean().optional().local(),
    status: t.string().computed(),
  };
  const before = { size: 1, name: "a", tags: ["x", "y"] };

  it.each([
    [{ name: "A", tags: ["y", "x"], labels: {} }, ["size"]],
    [{ name: "b", tags: ["x"], labels: { a: "b" }, wait: true }, ["size", "name", "tags", "labels", "wait"]],
    [{ tags: undefined }, ["size", "tags"]],
  ])("goes by the SDK's own rules: %j", async (edit, expected) => {
    let seen: string[];
    const { thing } = setUp({
      schema,
      create: () => ({ status: "up" }),
      update({ changed }) {
        seen = Object.keys(schema).filter((name) => changed(name));
        expect(changed("status", "size")).toBe(true);
        expect(() => changed("sise")).toThrow('"sise", which is not in the schema');
        return { status: "up" };
      },
    });
    await thing.apply(before);
    await thing.apply({ ...before, size: 2, ...edit });
    expect(seen).toEqual(expected);
  });
});

describe("after an import", () => {
  it("only the first read is importing, and it may leave the identity out", async () => {
    const flags = [];
    const read = ({ importing }) => flags.push(importing) && { name: "a" };
    const { thing } = setUp({ schema: { id, name: t.string() }, identity: ["id"], read });
    await thing.import("7");
    expect(await thing.refresh()).toEqual({ id: "7", name: "a" });
    expect(flags).toEqual([true, false]);
  });

  const user = () => {
    const sent = [];
    const schema = {
      id,
      password_wo: t.string().optional().writeOnly(),
      password_version: t.integer().optional().unreadable(),
      seed: t.string().optional().unreadable().replace(),
    };
    const update = ({ plan, changed }) =>
      void sent.push([plan.password_wo, changed("password_version"), changed("seed")]);
    return { sent, ...setUp({ schema, identity: ["id"], read: () => ({}), update }) };
  };

  it("a write-only value that is added later is sent", async () => {
    const { h, thing, sent } = user();
    await thing.import("7");
    expect((await thing.apply({})).action).toBe("none");
    expect((await thing.apply({ password_wo: "new one", password_version: 1, seed: "s" })).action).toBe(
      "update",
    );
    expect(sent).toEqual([["new one", true, false]]);
    expect(new Set(h.warnings.map((text) => text.split("\n")[0]))).toEqual(
      new Set(["seed is taken on trust"]),
    );
  });

  it("without a write-only value, filling in sends nothing", async () => {
    const { thing, sent } = user();
    await thing.import("7");
    await thing.apply({ password_version: 1 });
    expect(sent).toEqual([]);
  });
});

describe("normalize", () => {
  const name = t
    .string()
    .normalize((text) => text.trim().toLowerCase())
    .check(maxLength(3));

  it("tidies for checks and handlers, keeps the configured spelling, and plans no change for another", async () => {
    const create = vi.fn(({ plan }) => plan);
    const schema = { name: name.replace(), aliases: t.set(name).replace() };
    const { thing } = setUp({ schema, create, read: () => ({ name: "abc", aliases: ["y", "x"] }) });
    await thing.apply({ name: " ABC\n", aliases: ["X ", "y"] });
    expect(create.mock.calls[0][0].plan).toEqual({ name: "abc", aliases: ["x", "y"] });
    expect((await thing.plan({ name: "Abc", aliases: ["X ", "y"] })).action).toBe("none");
    expect((await thing.plan({ name: "abc", aliases: ["x", " Y"] })).replace).toEqual([]);
    expect((await thing.plan({ name: "abd", aliases: ["x", "z"] })).replace).toEqual(["name", "aliases"]);
    await expect(thing.plan({ name: "abcd", aliases: [] })).rejects.toThrow("name must");
  });

  it("leaves a value that it cannot tidy to the checks", async () => {
    const address = t
      .string()
      .normalize((text) => new URL(text).href)
      .check((text) => (URL.canParse(text) ? undefined : "must be a URL"));
    await expect(setUp({ schema: { address } }).thing.plan({ address: "no" })).rejects.toThrow(
      "address must be a URL",
    );
  });

  it("masks the tidy spelling of a secret too", async () => {
    const create = ({ plan }) => Promise.reject(new Error(`Refused ${plan.key}`));
    const key = t
      .string()
      .sensitive()
      .normalize((text) => text.toLowerCase());
    await expect(setUp({ schema: { key }, create }).thing.apply({ key: "OPEN-Sesame" })).rejects.toThrow(
      "Refused (sensitive value)",
    );
  });
});

describe("keepIfOmitted", () => {
  const schema = {
    id,
    region: t.string().replace().keepIfOmitted(),
    note: t.string().optional().keepIfOmitted(),
    zone: t.string().computed().keepIfOmitted(),
    shared: t.boolean().optional().computed().replace().keepIfOmitted(false),
  };
  const start = () => {
    const service = { reply: {} };
    const create = () => ({ id: "7", zone: "a" });
    return {
      service,
      ...setUp({ schema, identity: ["id"], create, read: () => service.reply, update() {} }),
    };
  };

  it("keeps what a reply leaves out, and takes what it has, null included", async () => {
    const { thing, service } = start();
    await thing.apply({ region: "eu", note: "n" });
    const { state } = await thing.apply({ region: "eu", note: "m" });
    expect(state).toEqual({ id: "7", region: "eu", note: "m", zone: "a", shared: false });
    service.reply = { note: null, zone: "b", shared: true };
    expect(await thing.refresh()).toEqual({ id: "7", region: "eu", zone: "b", shared: true });
  });

  it("replaces nothing after an import whose reply left it out", async () => {
    const { thing, service } = start();
    service.reply = { zone: "a" };
    expect(await thing.import("7")).toEqual({ id: "7", zone: "a", shared: false });
    expect((await thing.apply({ region: "eu", shared: false })).action).toBe("update");
    expect((await thing.plan({ region: "us" })).action).toBe("replace");
  });

  it("refuses a fallback of the wrong type, or one that would be drift", () => {
    const wrong = {
      a: t.integer().computed().keepIfOmitted("1"),
      b: t.string().optional().keepIfOmitted("x"),
    };
    expect(() => setUp({ schema: wrong })).toThrow(/a has a fallback that is not acceptable.*b is optional/s);
  });
});

it("a private value is stored as plain JSON, and reads as undefined when it has another shape", () => {
  const stored = new Map();
  const seen = privateValue("seen", t.list(t.object({ name: t.string(), size: t.integer().optional() })));
  expect(seen.get(stored)).toBeUndefined();
  seen.set(stored, [{ name: "a" }]);
  expect([stored.get("seen"), seen.get(stored)]).toEqual([[{ name: "a" }], [{ name: "a" }]]);
  for (const other of [false, [{ size: 1 }], [{ name: 1 }]])
    expect(seen.get(stored.set("seen", other))).toBeUndefined();
});

describe("AlreadyExistsError", () => {
  const schema = { id, cluster: t.string().replace() };
  const custom = (form) => ({ import: { form, parse: () => undefined } });
  const known = { identity: { id: "p1" } };

  it.each([
    [{}, known, "To manage it here, import it:\n  terraform import acme_thing.<name> c1,p1"],
    [{}, { identity: { id: "it's $x" } }, "acme_thing.<name> 'c1,it'\\''s $x'"],
    [{}, { ...known, uncertain: true }, "Apply again or, if it exists, import it:\n  terraform import"],
    [custom("cluster/id"), known, "acme_thing.<name> c1/p1"],
    [custom("a URL"), { importId: "https://c1/p1" }, "acme_thing.<name> https://c1/p1"],
    [custom("a URL"), known, 'Its import ID has the form "a URL".'],
    [{}, {}, 'Its import ID has the form "cluster,id".'],
    [{ import: false }, known, "acme_thing cannot be imported."],
  ])("says how to import (%#)", async (declared, options, advice) => {
    const create = () => Promise.reject(new AlreadyExistsError("Pool p1 already exists.", options));
    const { thing } = setUp({ schema, identity: ["cluster", "id"], read() {}, create, ...declared });
    const { message } = await thing.apply({ cluster: "c1" }).catch((error) => error);
    expect(message).toMatch(/^Pool p1 already exists\.\n/);
    expect(message).toContain(advice);
    expect(thing.state).toBeUndefined();
  });

  it("offers no import of an object that the resource could not manage", async () => {
    const create = () =>
      Promise.reject(new AlreadyExistsError("A disk has it.", { ...known, importable: false }));
    const { thing } = setUp({ schema, identity: ["cluster", "id"], read() {}, create });
    await expect(thing.apply({ cluster: "c1" })).rejects.toThrow(/^A disk has it\.$/);
  });
});

it("tells the plan hook that the state was refreshed, except at apply", async () => {
  const seen = [];
  const plan = ({ state, refreshed }) => void (state?.size === 1 && seen.push(refreshed));
  const { thing } = setUp({ schema: { size: t.integer() }, update() {}, plan });
  await thing.restore({ size: 1 });
  await thing.apply({ size: 2 });
  expect(seen).toEqual([true, false]);
});

describe("an upgrade", () => {
  const schema = { token: t.string().replace(), disks: t.list(t.object({ size: t.integer() })).optional() };
  const restore = (step, stored) =>
    setUp({ schema, version: 1, upgrade: { 0: step } }).thing.restore(stored, { version: 0 });

  it("that misspells a name is refused, with the name", async () => {
    await expect(
      restore(({ token, ...rest }) => ({ ...rest, tokn: token }), { token: "a", disks: null }),
    ).rejects.toThrow("returned tokn, which is not in the schema, and nothing for token.");
    const inPlace = (old) => Object.assign(old, { disks: [{ sise: 1 }] });
    await expect(restore(inPlace, { token: "a" })).rejects.toThrow("returned disks[0].sise");
  });

  it("may leave a removed attribute behind", async () => {
    expect(await restore((old) => ({ ...old, token: old.key }), { key: "a" })).toEqual({ token: "a" });
  });
});

it("warns of replace() on a write-only attribute, at any depth", () => {
  const inner = t.list(t.object({ key: t.string().replace() })).writeOnly();
  const { h } = setUp({
    schema: { key: t.string().writeOnly().replace(), inner, name: t.string().replace() },
  });
  expect(h.warnings.map((text) => text.split(" is write-only")[0])).toEqual([
    "resource acme_thing: key",
    "resource acme_thing: inner.key",
  ]);
});

it("takes a whole number that is exactly a double, and refuses its neighbour", async () => {
  const largestFloat = 340282346638528859811704183484516925440n;
  const schema = { size: t.number().replace(), sizes: t.set(t.number()).replace() };
  const { thing } = setUp({ schema, create: ({ plan }) => plan, read: ({ state }) => state });
  const { state } = await thing.apply({ size: largestFloat, sizes: [largestFloat, 2n ** 60n] });
  expect(BigInt(state.size)).toBe(largestFloat);
  await expect(thing.plan({ size: largestFloat + 1n, sizes: [] })).rejects.toThrow(
    "too large to be held exactly",
  );
});
