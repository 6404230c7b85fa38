import { expect, it } from "vitest";
import { incompatibilities } from "./compatibility.js";

const pool = 'resource acme_pool {"version":1,"import":"id","identity":{"version":0}}\n';
const size = (facts: object) =>
  `${pool}resource acme_pool.size ${JSON.stringify({ type: "number", ...facts })}\n`;
const optional = size({ optional: true });

it.each([
  ["was removed", optional, pool],
  ["was removed", pool, ""],
  ["has another type", optional, size({ optional: true, type: "string" })],
  ["became required", optional, size({ required: true })],
  ["is new and required", pool, size({ required: true })],
  ["is new and has a default", pool, size({ optional: true, default: "2" })],
  ["can no longer be set", optional, size({ computed: true })],
  ["is no longer computed", size({ optional: true, computed: true }), optional],
  ["became sensitive", optional, size({ optional: true, sensitive: true })],
  ["write-only", optional, size({ optional: true, writeOnly: true })],
  ["now forces replacement", optional, size({ optional: true, replace: true })],
  ["has another default", optional, size({ optional: true, default: "2" })],
  ["other environment variables", size({ env: ["A", "B"] }), size({ env: ["B", "A"] })],
  ["lower schema version", pool, pool.replace('"version":1', '"version":0')],
  ["another form of import ID", pool, pool.replace('"id"', '"name"')],
  ["another identity", pool, pool.replace('"version":0', '"version":1')],
  [
    "another signature",
    'function f {"signature":{"returns":"string"}}',
    'function f {"signature":{"returns":"bool"}}',
  ],
])("refuses what %s", (phrase, old, now) => {
  expect(incompatibilities(old, now)).toEqual([expect.stringContaining(phrase)]);
});

it.each([
  ["an optional attribute", pool, size({ optional: true, replace: true })],
  ["a type with a required attribute", "", size({ required: true })],
  ["a default for what was required", size({ required: true }), size({ optional: true, default: "2" })],
  ["an update in place", size({ optional: true, replace: true }), optional],
  ["a further variable", size({ env: ["A"] }), size({ env: ["A", "B"] })],
  ["a schema version", pool, pool.replace('"version":1', '"version":2')],
  ["an identity", 'resource acme_pool {"version":1}', pool],
])("allows adding %s", (_what, old, now) => {
  expect(incompatibilities(old, now)).toEqual([]);
});
