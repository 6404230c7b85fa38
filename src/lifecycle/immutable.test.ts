import { t, Unknown } from "terrasmith";
import { expect, it } from "vitest";
import { setUp } from "./fixtures/set-up.js";

const schema = {
  zone: t
    .string()
    .immutable()
    .normalize((zone) => zone.toLowerCase()),
  spot: t.boolean().optional().immutable(),
  disk: t.object({ size: t.integer().optional().immutable(), label: t.string().optional() }).optional(),
  key: t.string().optional().sensitive().unreadable().immutable(),
  generation: t.integer().optional().replace(),
};
const base = { zone: "a", disk: { size: 1 }, key: "first-key" };

async function created(more = { update() {} }) {
  const { thing } = setUp({ schema, create() {}, ...more });
  await thing.apply(base);
  return thing;
}

it.each([
  [{ zone: "b" }, /zone cannot be changed after creation\s+It is "a", and the configuration has "b"/],
  [{ spot: true }, /spot cannot be changed/],
  [{ disk: { size: 2 } }, /disk\.size cannot be changed/],
  [{ disk: null }, /disk\.size cannot be changed after creation\s+It is 1, and the configuration has null/],
  [{ key: "new" }, /It is a sensitive value, and the configuration has a sensitive value/],
])("refuses %j at plan", async (edit, message) => {
  await expect((await created()).plan({ ...base, ...edit })).rejects.toThrow(message);
});

it.each([
  [{ zone: "A" }, "none"],
  [{ spot: false }, "update"],
  [{ disk: { size: 1, label: "x" } }, "update"],
  [{ key: null }, "update"],
  [{ zone: "b", generation: 2 }, "replace"],
])("lets %j pass", async (edit, action) => {
  expect((await (await created()).plan({ ...base, ...edit })).action).toBe(action);
});

it("never replaces over an unknown, even without update, and judges it at apply", async () => {
  const thing = await created({});
  const atPlan = { ...base, zone: Unknown };
  expect((await thing.apply(base, { atPlan })).action).toBe("update");
  await expect(thing.apply({ ...base, zone: "b" }, { atPlan })).rejects.toThrow("zone cannot be changed");
  expect(thing.state.zone).toBe("a");
});

it('takes "" for whatever the service chose', async () => {
  const schema = { prefix: t.string().optional().computed().immutable() };
  const chosen = () => ({ prefix: "chosen" });
  const { thing } = setUp({ schema, create: chosen, read: chosen });
  await thing.apply({ prefix: "" });
  expect((await thing.refresh()).prefix).toBe("chosen");
  expect((await thing.plan({ prefix: "" })).action).toBe("none");
  await expect(thing.plan({ prefix: "other" })).rejects.toThrow("prefix cannot be changed");
});
