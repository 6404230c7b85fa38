import fc from "fast-check";
import { expect, test } from "vitest";
import { Refusal } from "./errors.js";
import { parseOrder, parseSearch } from "./search.js";

const items = [
  { id: "a", name: "Ann's", enabled: true, region: { id: "us-east-1" }, raw_id: "4.9.1" },
  { id: "b", name: "bob", enabled: false, region: { id: "eu-west-1" }, raw_id: "4.10.1" },
  { id: "c", name: "", enabled: true, region: { id: "us-west-2" }, raw_id: "4.8.1" },
];

test.each([
  ["", "abc"],
  ["name = 'Ann''s'", "a"],
  ["name = ''", "c"],
  ["enabled = 't' AND region.id like 'us-w%'", "c"],
  ["enabled = 'false' or id = 'a' and name = 'x'", "b"],
  ["(id = 'a' or id = 'b') and enabled <> 'f'", "a"],
  ["name ilike 'ANN_S'", "a"],
  ["not id in ('a', 'b')", "c"],
  ["raw_id not like '4.1%'", "ac"],
])("%j finds %s", (search, ids) => {
  const found = items.filter(parseSearch(search));
  expect(found.map(({ id }) => id).join("")).toBe(ids);
});

test.each(["name", "name = bob", "name = 'bob", "(id = 'a'", "id = 'a' id"])("%j is refused", (search) => {
  expect(() => parseSearch(search)).toThrow(Refusal);
});

test("orders by several fields", () => {
  expect(items.toSorted(parseOrder("enabled desc, raw_id")).map(({ id }) => id)).toEqual(["c", "a", "b"]);
});

test("any search is answered or refused", () => {
  const word = fc.constantFrom(
    "id",
    "=",
    "'a'",
    "'",
    "(",
    ")",
    "and",
    "or",
    "not",
    "in",
    ",",
    "like",
    "'%['",
  );
  const property = fc.property(fc.array(word, { maxLength: 12 }), (words) => {
    try {
      items.filter(parseSearch(words.join(" ")));
    } catch (error) {
      expect(error).toBeInstanceOf(Refusal);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
