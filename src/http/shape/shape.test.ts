import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { t } from "../../index.js";
import { mergePatch, shape } from "../index.js";

const pool = shape.object({
  id: shape.string(),
  size: shape.integer().default(2).at("spec", "replicas"),
  region: shape.string().optional().at("spec", "region", "id"),
  labels: shape.map(shape.string()).optional(),
  kind: shape.enum(["spot", "plain"]).optional(),
  serial: shape.bigint().optional(),
  taints: shape.list(shape.object({ key: shape.string().at("Key") })).optional(),
});

test("one declaration reads and writes", () => {
  const json = { id: "a", spec: { replicas: 3, region: { id: "eu" } }, taints: [{ Key: "k" }], serial: 7n };
  const value = { id: "a", size: 3, region: "eu", taints: [{ key: "k" }], serial: 7n };
  expect(pool.read({ ...json, serial: 7, more: true })).toStrictEqual(value);
  expect(pool.write(value)).toStrictEqual(json);
  expect(pool.read({ id: "a", spec: null, labels: null })).toStrictEqual({ id: "a", size: 2 });
});

test.each([
  [{ id: undefined }, "id must be a string, but is missing."],
  [{ id: null }, "id must be a string, but is null."],
  [{ spec: { replicas: "3" } }, "spec.replicas must be a whole number, but is a string."],
  [{ spec: { replicas: 1.5 } }, "spec.replicas must be a whole number, but is a fraction."],
  [
    { spec: { replicas: 2n ** 60n } },
    "spec.replicas must be a whole number, but is too large to be held exactly.",
  ],
  [{ spec: { region: "eu" } }, "spec.region must be an object, but is a string."],
  [{ labels: { "a/b": 1 } }, 'labels["a/b"] must be a string, but is a number.'],
  [{ labels: [] }, "labels must be an object, but is a list."],
  [{ kind: "secret" }, 'kind must be "spot" or "plain", but is a string.'],
  [{ taints: [{}] }, "taints[0].Key must be a string, but is missing."],
])("a wrong type is an error, and not an absent value: case %#", (change, message) => {
  expect(() => pool.read({ id: "a", ...change })).toThrow(new Error(message));
});

test("keys are data, false and 0 are values, and a default is not shared", () => {
  const odd = shape.object({
    constructor: shape.boolean().optional(),
    map: shape.map(shape.number()).default({}),
  });
  const read = odd.read(JSON.parse('{"constructor":false,"map":{"__proto__":0}}'));
  expect(JSON.stringify(odd.write(read))).toBe('{"constructor":false,"map":{"__proto__":0}}');
  odd.read({}).map.a = 1;
  expect(JSON.stringify(odd.read({}))).toBe('{"map":{}}');
});

test("a transform converts both ways, or is only read", () => {
  const tags = shape.string().transform(
    (text) => text.split(","),
    (list) => list.join(","),
  );
  const item = shape.object({ tags: tags.optional(), count: shape.string().transform(Number) });
  expect(item.read({ tags: "a,b", count: "2" })).toEqual({ tags: ["a", "b"], count: 2 });
  expect(item.write({ tags: ["a", "b"], count: 2 })).toStrictEqual({ tags: "a,b" });
});

const schema = {
  id: t.string().computed().stable(),
  cluster: t.string().replace(),
  display_name: t.string().optional(),
  region: t.string().optional(),
  user_labels: t.map(t.string()).optional(),
  disk: t
    .object({
      size_gb: t.integer().optional(),
      disk_type: t.string().optional().computed(),
      serial: t.string().computed(),
    })
    .optional(),
  password: t.string().optional().unreadable(),
  wait: t.boolean().default(true).local(),
};
const wire = shape.of(schema, { cluster: false, region: ["place", "id"] }, "camelCase");

describe("the shape of a schema", () => {
  test("writes what is configured, and reads what the service knows", () => {
    const disk = { size_gb: 1, disk_type: "ssd", serial: "s" };
    const known = { id: "a", display_name: "A", region: "eu", user_labels: { my_key: "v" }, disk };
    const json = {
      displayName: "A",
      place: { id: "eu" },
      userLabels: { my_key: "v" },
      disk: { sizeGb: 1, diskType: "ssd" },
    };
    const plan = { ...known, cluster: "c", password: "p", wait: true, timeouts: {} };
    expect(wire.write(plan)).toStrictEqual({ ...json, password: "p" });
    expect(
      wire.read({ ...json, id: "a", disk: { ...json.disk, serial: "s" }, password: "***" }),
    ).toStrictEqual(known);
  });

  test("needs what read must return, and knows its attributes", () => {
    expect(() => wire.read({})).toThrow("id must be a string, but is missing.");
    expect(() => shape.of(schema, { regoin: "a" })).toThrow('"regoin", which is not in the schema');
  });
});

describe("a merge patch", () => {
  const patch = (state, plan, options = {}, of = wire) =>
    mergePatch(
      { state, plan, changed: (name) => JSON.stringify(state[name]) !== JSON.stringify(plan[name]) },
      of,
      options,
    );

  test.each([
    [{ display_name: "A", region: "eu" }, { region: "eu" }, { displayName: null }, { displayName: "" }],
    [{ region: "eu" }, {}, { place: { id: null } }, { place: { id: "" } }],
    [
      { user_labels: { a: "1", b: "2" } },
      { user_labels: { b: "2" } },
      { userLabels: { a: null } },
      { userLabels: { b: "2" } },
    ],
    [{ user_labels: { a: "1" } }, {}, { userLabels: null }, { userLabels: {} }],
    [
      { disk: { size_gb: 1, disk_type: "ssd", serial: "s" } },
      { disk: {} },
      { disk: { sizeGb: null } },
      { disk: {} },
    ],
    [{ id: "a", wait: true }, { wait: false, password: "p" }, { password: "p" }, { password: "p" }],
  ])("from %j to %j", (state, plan, withNull, withEmpty) => {
    expect(patch(state, plan)).toStrictEqual(withNull);
    expect(patch(state, plan, { clear: "empty" })).toStrictEqual(withEmpty);
  });

  test("takes any state to its plan, when applied as RFC 7396 says", () => {
    const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
    const apply = (target, change) => {
      if (!isObject(change)) return change;
      const result = isObject(target) ? { ...target } : {};
      for (const [key, value] of Object.entries(change)) {
        if (value === null) delete result[key];
        else result[key] = apply(result[key], value);
      }
      return result;
    };
    const word = fc.constantFrom("a", "b", "");
    const members = {
      region: word,
      labels: fc.dictionary(word, word, { noNullPrototype: true }),
      taints: fc.array(fc.record({ key: word }), { maxLength: 2 }),
    };
    const value = fc.record({ id: word, size: fc.nat(2), ...members }, { requiredKeys: ["id", "size"] });
    const property = fc.property(value, value, (state, plan) => {
      expect(pool.read(apply(pool.write(state), patch(state, plan, {}, pool)))).toEqual(plan);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
