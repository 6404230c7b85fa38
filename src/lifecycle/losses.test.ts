// Ways in which an object, a change or a secret could be lost.
import { conflictsWith, t } from "terrasmith";
import { useClock } from "terrasmith/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { id, setUp } from "./fixtures/set-up.js";

function failAfter(...checkpoints: object[]) {
  return ({ checkpoint }) => {
    for (const learned of checkpoints) checkpoint(learned);
    throw new Error("Failed", { cause: Object.assign(Object.create(null), { code: 7 }) });
  };
}

describe("an identity", () => {
  it.each([null, ""])("is not erased by %j", async (blank) => {
    const create = ({ checkpoint }) => checkpoint({ id: "a" }) ?? { id: blank };
    const { thing } = setUp({
      schema: { id, size: t.integer() },
      identity: ["id"],
      create,
      update: () => ({ id: blank }),
    });
    await thing.apply({ size: 1 });
    expect((await thing.apply({ size: 2 })).state).toEqual({ id: "a", size: 2 });
  });

  it("that cannot be taken in is shown, with the advice to import", async () => {
    const { h, thing } = setUp({ schema: { id }, identity: ["id"], create: () => ({ id: 42 }) });
    await expect(thing.apply({})).rejects.toThrow("id must be a string, not 42");
    expect([thing.state, h.warnings]).toEqual([undefined, [expect.stringContaining("import or remove it")]]);
  });

  it("that an interrupt kept from being learned is warned of", async () => {
    const create = ({ signal }) => h.interrupt() ?? signal.throwIfAborted();
    const { h, thing } = setUp({ schema: { id }, create });
    await expect(thing.apply({})).rejects.toThrow(/Interrupted during create.*may have been made/s);
  });
});

describe("a read that leaves out", () => {
  const schema = { zone: t.string().replace(), tier: t.string().optional().replace(), size: t.integer() };
  const config = { zone: "a", tier: "b", size: 1 };
  async function without(name: string) {
    let omitted = "";
    const { thing } = setUp({ schema, update() {}, read: () => ({ ...config, [omitted]: undefined }) });
    await thing.apply(config);
    omitted = name;
    return thing;
  }

  it("a required attribute that cannot change is a bug, and replaces nothing", async () => {
    const thing = await without("zone");
    await expect(thing.refresh()).rejects.toThrow(/zone has no value, so the stored one was kept/);
    expect(thing.state).toEqual(config);
  });

  it.each([
    ["tier", "replace"],
    ["size", "update"],
  ])("%s shows drift", async (name, action) => {
    expect((await (await without(name)).plan(config)).action).toBe(action);
  });
});

describe("checkpoints", () => {
  it("add up at any depth, whatever is then thrown", async () => {
    const vm = t.object({ disk: t.string(), ip: t.string() }).computed();
    const { thing } = setUp({
      schema: { id, vm },
      create: failAfter({ id: "a", vm: { disk: "d" } }, { vm: { ip: "i" } }),
    });
    await expect(thing.apply({})).rejects.toThrow("code: 7");
    expect(thing.state).toEqual({ id: "a", vm: { disk: "d", ip: "i" } });
  });

  it("keep a new secret that can never be read again", async () => {
    const schema = { round: t.integer(), key: t.string().computed().unreadable() };
    const { thing } = setUp({ schema, create: () => ({ key: "old" }), update: failAfter({ key: "new" }) });
    await thing.apply({ round: 1 });
    await expect(thing.apply({ round: 2 })).rejects.toThrow("Failed");
    expect(thing.state).toEqual({ round: 1, key: "new" });
  });
});

it("an empty value added inside a dynamic one is sent, and timeouts are not", async () => {
  const update = vi.fn();
  const { thing } = setUp({ schema: { spec: t.dynamic() }, timeouts: { update: "1m" }, update });
  await thing.apply({ spec: { name: "v" } });
  await thing.apply({ spec: { name: "v", emptyDir: {} }, timeouts: { update: "2m" } });
  expect(update.mock.calls.map(([{ plan }]) => plan)).toEqual([{ spec: { name: "v", emptyDir: {} } }]);
});

it('a timeout of "none" is no limit until the user sets one', async () => {
  const limit = vi.fn((_milliseconds, _expire) => () => {});
  onTestFinished(useClock({ pause: limit, limit }));
  const declared = { schema: {}, timeouts: { create: "none" } };
  await setUp(declared).thing.apply({});
  expect(limit).not.toHaveBeenCalled();
  await setUp(declared).thing.apply({ timeouts: { create: "2m" } });
  expect(limit.mock.calls.map(([milliseconds]) => milliseconds)).toEqual([120_000]);
});

describe("nothing is replaced", () => {
  it("for an object that holds only what the service cannot show", async () => {
    const auth = t.object({ password: t.string().unreadable() }).optional();
    const { thing } = setUp({ schema: { auth }, read: () => ({}) });
    await thing.apply({ auth: { password: "p" } });
    expect(await thing.refresh()).toEqual({ auth: { password: "p" } });
  });

  it("for a default that older state lacks", async () => {
    const { thing } = setUp({ schema: { id, spot: t.boolean().default(false).replace() } });
    await thing.restore({ id: "a" });
    expect(await thing.apply({})).toEqual({ action: "update", state: { id: "a", spot: false } });
    expect((await thing.plan({ spot: true })).action).toBe("replace");
  });
});

describe("a secret is masked", () => {
  const key = '{"project":"plain-name","private_key":"first-line-of-it\\nsecond-line-of-it"}';
  const schema = { key: t.string().sensitive() };

  it("as a member of JSON, as a log field's name, and in what JSON.parse quotes", async () => {
    function create({ plan, log }) {
      log.info(Object.values(JSON.parse(plan.key)).join(), { [plan.key]: 1 });
      JSON.parse(JSON.parse(plan.key).private_key);
    }
    const { h, thing } = setUp({ schema, create });
    const said = [
      await thing.apply({ key }).catch(String),
      ...h.logs.filter((line) => line.startsWith("[info]")),
    ].join();
    expect(said).toContain("plain-name,(sensitive value)");
    expect(h.logs.join() + said).not.toMatch(/first-l|second-l/);
  });

  it("at any depth of state that fails to upgrade", async () => {
    function complain(old) {
      throw new Error(JSON.stringify(old));
    }
    const { thing } = setUp({
      schema: { users: t.list(t.object(schema)) },
      version: 2,
      upgrade: { 1: complain },
    });
    await expect(thing.restore({ users: [{ key: "hunter2" }] }, { version: 1 })).rejects.toThrow(
      '"key":"(sensitive value)"',
    );
  });
});

it("an absent group block is not set, although its own blocks are empty lists", async () => {
  const group = t.object({ rule: t.list(t.object({})).block() }).block("group");
  const { thing } = setUp({
    schema: { url: t.string().optional(), group },
    checks: [conflictsWith("url", "group")],
  });
  expect((await thing.plan({ url: "u" })).action).toBe("create");
  await expect(thing.plan({ url: "u", group: { rule: [{}] } })).rejects.toThrow("cannot be set together");
});
