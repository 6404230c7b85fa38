import fc from "fast-check";
import * as sdk from "terrasmith";
import { harness } from "terrasmith/testing";
import { describe, expect, it } from "vitest";
import { formatDuration, tryParseDuration } from "./duration.js";

const { t, Unknown } = sdk;

describe("ready-made checks", () => {
  it.each([
    [sdk.atLeast(1), [1, 2n], [0.5]],
    [sdk.atMost(1), [1], [2]],
    [sdk.between(1, 3), [1, 3], [0, 4]],
    [sdk.minLength(2), ["ab", [1, 2], { a: 1, b: 2 }], ["😀", [], {}]],
    [sdk.maxLength(1), ["😀"], ["ab"]],
    [sdk.matches(/^a/g), ["a", "a"], ["b"]],
    [sdk.oneOf(["a", 1]), ["a", 1], ["A"]],
    [
      sdk.url(),
      ["https://a.example/b", "HTTP://[::1]:1\n"],
      ["a.example", "ftp://a.example", "https://", "http:a"],
    ],
    [sdk.cidr(), ["10.0.0.0/8", "fd00::/128"], ["10.0.0.0", "10.0.0.0/33", "10.0.0/8", "::/08"]],
    [sdk.duration(), ["1h30m", "0", "1.5S\n"], ["10", "1d", "-1s", ""]],
    [sdk.json(), ["null", '{"a":1}'], ["{a:1}", ""]],
  ])("$description", (check, good, bad) => {
    expect(good.map(check.test)).toEqual(good.map(() => undefined));
    expect(bad.map(check.test)).toEqual(bad.map(() => check.description));
  });
});

describe("checks across attributes", () => {
  it.each([
    [sdk.conflictsWith("a", "b"), [{}, { a: "x" }, { a: "x", b: Unknown }], [{ a: "x", b: "" }]],
    [sdk.alsoRequires("a", "b"), [{ b: "x" }, { a: "x", b: Unknown }], [{ a: "x" }]],
    [sdk.exactlyOneOf("a", "b"), [{ b: "x" }, { a: Unknown, b: Unknown }], [{}, { a: "x", b: "x" }]],
    [sdk.atLeastOneOf("a", "b"), [{ a: "x", b: "x" }, { a: Unknown }], [{}]],
  ])("$description", async (rule, good, bad) => {
    const acme = sdk.provider("acme");
    const inner = t.object({ a: t.string().optional(), b: t.string().optional() }).check(rule);
    const resource = acme.resource("thing", { schema: { inner }, create() {} });
    const thing = harness(acme.plugin([resource])).resource(resource);
    for (const inner of good) expect((await thing.plan({ inner })).action).toBe("create");
    for (const inner of bad) await expect(thing.plan({ inner })).rejects.toThrow(rule.description);
  });
});

describe("equalities", () => {
  it.each([
    [sdk.sameJson, '{"a":1.0,"b":[2]}', '{ "b": [2], "a": 1 }', '{"a":1,"b":[3]}'],
    [sdk.sameJson, "9007199254740993", "9007199254740993.0", "9007199254740992"],
    [sdk.sameIgnoringCase, "École", "éCOLE", "ecole"],
    [
      sdk.sameInstant,
      "2030-01-01T02:00:00.5+02:00",
      "2030-01-01t00:00:00.500000z",
      "2030-01-01T00:00:00.5000001Z",
    ],
  ])("%# tells %2$s from %4$s", (same, value, twin, other) => {
    expect([same(value, twin), same(value, other), same("{", "[")]).toEqual([true, false, false]);
  });
});

describe("durations", () => {
  it("are read back as they are written", () => {
    expect(sdk.parseDuration("1h30m0.5s")).toBe(5_400_500);
    fc.assert(
      fc.property(
        fc.nat(1e6),
        (seconds) => void expect(sdk.parseDuration(formatDuration(seconds * 1000))).toBe(seconds * 1000),
      ),
      { seed: 1 },
    );
  });

  it("are refused, or finite and not negative, whatever the text", () => {
    const text = fc.string({ unit: fc.constantFrom(..."0123456789.hmsnuµ+- e") });
    fc.assert(
      fc.property(text, (given) => {
        const duration = tryParseDuration(given) ?? 0;
        return Number.isFinite(duration) && duration >= 0;
      }),
      { seed: 1, numRuns: 3000 },
    );
  });
});
