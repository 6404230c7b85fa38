import { AssertionError } from "node:assert";
import { ProviderError, sameIgnoringCase, t, Unknown } from "terrasmith";
import { describe, expect, it, vi } from "vitest";
import { id, setUp } from "./fixtures/set-up.js";

describe("create", () => {
  it("keeps the planned value when the service disagrees, and the harness fails", async () => {
    const { thing } = setUp({ schema: { size: t.integer() }, create: () => ({ size: 4 }) });
    const error = await thing.apply({ size: 3 }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(AssertionError);
    expect(error.message).toMatch(/another value for size.*Planned: 3.*Actual: {2}4/s);
    expect([thing.state, thing.tainted]).toEqual([{ size: 3 }, false]);
  });

  it.each([
    ["lacks a computed value", { id: "a" }, "status has no value"],
    ["has a wrong type", { id: "a", status: 7 }, "status must be a string, not 7"],
  ])("saves the object when its result %s", async (_name, result, message) => {
    const { thing } = setUp({ schema: { id, status: t.string().computed() }, create: () => result });
    await expect(thing.apply({})).rejects.toThrow(message);
    expect([thing.state, thing.tainted]).toEqual([{ id: "a" }, true]);
  });

  it("never hands Terraform a value that it could not save", async () => {
    const schema = { text: t.string().computed(), size: t.number().computed() };
    const { thing } = setUp({ schema, create: () => ({ text: "cut \ud83d", size: 1 / 0 }) });
    await expect(thing.apply({})).rejects.toThrow("size must be a finite number, not Infinity");
    expect(thing.state).toEqual({ text: "cut \ufffd" });
  });

  it("saves nothing when it fails before a checkpoint", async () => {
    const { thing } = setUp({
      schema: { id },
      create: () => Promise.reject(new Error("No", { cause: new Error("Quota") })),
    });
    await expect(thing.apply({})).rejects.toThrow(/^No\n\nCause: Quota$/);
    expect(thing.state).toBeUndefined();
  });

  it("saves its checkpoint when it overruns and ignores the signal", async () => {
    const create = ({ checkpoint }) => new Promise(() => checkpoint({ id: "a" }));
    const { thing } = setUp({ schema: { id }, timeouts: { create: "1h" }, create });
    await expect(thing.apply({ timeouts: { create: "10ms" } })).rejects.toThrow(
      /Timed out after 10ms during create of acme_thing.*set create in the timeouts.*untaint/s,
    );
    expect(thing.state.id).toBe("a");
  });
});

describe("update", () => {
  const schema = { a: t.string(), b: t.string() };

  it("fails with the true state saved when the service disagrees", async () => {
    const { thing } = setUp({ schema, update: () => ({ b: "old" }) });
    await thing.apply({ a: "old", b: "old" });
    await expect(thing.apply({ a: "new", b: "new" })).rejects.toThrow("another value for b");
    expect(thing.state).toEqual({ a: "new", b: "old" });
  });

  it("records only what its checkpoint says when it throws", async () => {
    function update({ checkpoint }) {
      checkpoint({ a: "new" });
      throw new ProviderError("Refused", { path: "b" });
    }
    const { thing } = setUp({ schema, update });
    await thing.apply({ a: "old", b: "old" });
    await expect(thing.apply({ a: "new", b: "new" })).rejects.toThrow("Refused\n\nAttribute: b");
    expect([thing.state, thing.tainted]).toEqual([{ a: "new", b: "old" }, false]);
  });
});

describe("read", () => {
  it("shows an omitted attribute as drift, and carries over what it cannot know at any depth", async () => {
    const users = t
      .set(t.object({ name: t.string(), role: t.string(), password: t.string().unreadable() }))
      .key("name");
    let found: object | undefined;
    const { thing } = setUp({
      schema: { note: t.string().optional(), users },
      read: ({ state }) => found ?? state,
    });
    await thing.apply({
      note: "n",
      users: ["a", "b"].map((name) => ({ name, role: "user", password: `${name}-pass` })),
    });
    found = { users: ["b", "a"].map((name) => ({ name, role: "admin", password: "****" })) };
    expect(await thing.refresh()).toEqual({
      users: ["b", "a"].map((name) => ({ name, role: "admin", password: `${name}-pass` })),
    });
  });

  it("keeps the object when it throws, and drops it only when it is gone", async () => {
    const read = vi.fn(() => ({}));
    const { thing } = setUp({ schema: { id }, identity: ["id"], create: () => ({ id: "a" }), read });
    await thing.apply({});
    read.mockRejectedValueOnce(new Error("403"));
    await expect(thing.refresh()).rejects.toThrow("403");
    expect(await thing.refresh()).toEqual({ id: "a" });
    read.mockReturnValueOnce(undefined);
    expect(await thing.refresh()).toBeUndefined();
  });
});

describe("replacement", () => {
  it("is not planned for local settings, null against empty, write-only values or another spelling", async () => {
    const create = vi.fn();
    const schema = {
      wait: t.boolean().optional().local(),
      tags: t.set(t.string().equals(sameIgnoringCase)).optional(),
      key: t.string().optional().writeOnly(),
    };
    const { thing } = setUp({ schema, create });
    await thing.apply({});
    expect(
      (
        await thing.apply(
          { wait: true, tags: [], key: "k" },
          { atPlan: { wait: Unknown, tags: [], key: Unknown } },
        )
      ).action,
    ).toBe("update");
    expect((await thing.apply({ tags: ["a"] })).action).toBe("replace");
    expect((await thing.apply({ tags: ["A"] })).action).toBe("update");
    expect(create).toHaveBeenCalledTimes(2);
  });

  it.each([undefined, "name"])(
    "inside a list with the key %s follows edits, not additions or removals",
    async (key) => {
      const disks = t.list(t.object({ name: t.string(), type: t.string().replace() }));
      const { thing } = setUp({ schema: { disks: key ? disks.key(key) : disks }, update() {} });
      const [ssd, hdd] = [
        { name: "a", type: "ssd" },
        { name: "b", type: "hdd" },
      ];
      await thing.apply({ disks: [ssd] });
      expect((await thing.apply({ disks: [hdd, ssd] })).action).toBe("update");
      expect((await thing.plan({ disks: [ssd] })).action).toBe("update");
      expect(await thing.plan({ disks: [hdd, { ...ssd, type: "tape" }] })).toMatchObject({
        action: "replace",
        replace: ["disks"],
      });
    },
  );
});

describe("the plan hook", () => {
  const schema = {
    size: t.integer().optional().computed().stable(),
    sum: t.string().computed().stable(),
    status: t.string().computed(),
  };
  const result = () => ({ sum: "1", status: "up" });

  it("can start an update, which frees the other computed values", async () => {
    let sum = "1";
    const { thing } = setUp({ schema, create: result, update: result, plan: () => ({ sum }) });
    await thing.apply({ size: 1 });
    sum = "2";
    expect(await thing.plan({ size: 1 })).toEqual({
      action: "update",
      planned: { size: 1, sum: "2", status: Unknown },
      replace: [],
    });
  });

  it("can replace on a condition, or leave a configured value as it is", async () => {
    function plan({ plan, state, replace }) {
      if (plan.size > 100) replace("size");
      return state && plan.size < state.size ? { size: state.size } : undefined;
    }
    const { thing } = setUp({ schema, create: result, update: result, plan });
    await thing.apply({ size: 5 });
    const actions = await Promise.all([4, 6, 101].map(async (size) => (await thing.plan({ size })).action));
    expect(actions).toEqual(["none", "update", "replace"]);
  });

  it("is told of a plan that Terraform would refuse", async () => {
    await expect(setUp({ schema, plan: () => ({ size: 9 }) }).thing.plan({ size: 1 })).rejects.toThrow(
      "size is configured, so can be planned only as",
    );
    let calls = 0;
    const restless = setUp({ schema, create: result, plan: () => ({ sum: String(calls++) }) });
    await expect(restless.thing.apply({ size: 1 })).rejects.toThrow("inconsistent final plan: sum");
  });
});

describe("configure", () => {
  const schema = {
    port: t.integer().default(1).env("PORT_A", "PORT_B"),
    on: t.boolean().optional().env("ON"),
    token: t.string().sensitive().env("TOKEN"),
  };

  it("takes the configuration, then variables as people type them, then the default", async () => {
    const seen = [];
    const settings = { schema, configure: ({ config }) => seen.push(config) };
    const env = { PORT_A: "", PORT_B: " 2\r\n", ON: "TRUE", TOKEN: "secret\n" };
    for (const options of [{ env, config: { port: 3 } }, { env }, { config: { token: "t" } }]) {
      await setUp({ schema: {} }, settings, options).thing.apply({});
    }
    expect(seen).toEqual([
      { port: 3, on: true, token: "secret" },
      { port: 2, on: true, token: "secret" },
      { port: 1, token: "t" },
    ]);
  });

  it("runs only on need, names a bad variable, and masks its secrets", async () => {
    const configure = ({ config }) => Promise.reject(new Error(`Refused ${config.token}`));
    const bad = setUp(
      { schema: {} },
      { schema, configure },
      { env: { PORT_B: "http", TOKEN: "secret" } },
    ).thing;
    expect((await bad.plan({})).action).toBe("create");
    await expect(bad.apply({})).rejects.toThrow("port must be a number. Its value comes from PORT_B.");
    await expect(
      setUp({ schema: {} }, { schema, configure }, { env: { TOKEN: "secret" } }).thing.apply({}),
    ).rejects.toThrow("Refused (sensitive value)");
  });
});

it("a set is hashed: an equality is asked about each element, not each pair", async () => {
  const equals = vi.fn((a, b) => a.toLowerCase() === b.toLowerCase());
  const rules = t.set(t.object({ port: t.integer(), name: t.string().equals(equals), id }));
  const serve = ({ rules }) => ({
    rules: rules.map(({ port }) => ({ port, name: "RULE", id: `r${port}` })).reverse(),
  });
  const { thing } = setUp({
    schema: { rules },
    create: ({ plan }) => serve(plan),
    read: ({ state }) => serve(state),
  });
  await thing.apply({ rules: Array.from({ length: 1000 }, (_item, port) => ({ port, name: "rule" })) });
  expect(thing.state.rules).toContainEqual({ port: 7, name: "rule", id: "r7" });
  expect(equals.mock.calls.length).toBeLessThan(10_000);
});

it("state from a newer release is refused, not guessed at", async () => {
  const { thing } = setUp({ schema: { id }, version: 1 });
  await expect(thing.restore({ id: "a" }, { version: 2 })).rejects.toThrow(
    "Use the newer release that wrote it",
  );
  await expect(thing.restore({ id: "a" }, { version: 0 })).rejects.toThrow("no upgrade from version 0");
});

it("an upgrade step may be asynchronous, so that it can load a library", async () => {
  const upgrade = { 0: async ({ key }) => ({ id: await Promise.resolve(key) }) };
  const { thing } = setUp({ schema: { id }, version: 1, upgrade });
  expect(await thing.restore({ key: "a" }, { version: 0 })).toEqual({ id: "a" });
});

it("a resource without an identity is imported as its parse handler gives it", async () => {
  const parse = ({ id }) => ({ id: id.toUpperCase() });
  const { thing } = setUp({ schema: { id }, import: { form: "path", parse } });
  expect(await thing.import("a")).toEqual({ id: "A" });
  expect((await thing.plan({})).action).toBe("none");
});
