import { encode } from "@msgpack/msgpack";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { identical } from "./fingerprint.js";
import { fromJson, parseExactJson } from "./json.js";
import { decodeMsgpack, encodeMsgpack } from "./msgpack.js";
import { ExactNumber, parseNumber, toBigInt } from "./number.js";
import { fromPlain, toPlain } from "./plain.js";
import { Unknown } from "./unknown.js";
import { Dynamic } from "./value.js";

const seeded = { seed: 1, numRuns: 500 };
const hex = (text: string) => Buffer.from(text.replaceAll(" ", ""), "hex");
const third = `0.${"3".repeat(150)}`;

describe("msgpack", () => {
  it.each([
    ["a plain unknown", "d4 00 00", "string", Unknown],
    ["a refined unknown", "c7 03 0c 81 01 c2", "string", Unknown],
    ["a number as text", "a3 30 2e 31", "number", 0.1],
    ["a float32", "ca 3f 00 00 00", "number", 0.5],
    ["a uint64 past 2^53", "cf 00 20 00 00 00 00 00 01", "number", new ExactNumber("9007199254740993")],
    ["infinity", "cb 7f f0 00 00 00 00 00 00", "number", Number.POSITIVE_INFINITY],
    ["a typed null", "92 c4 06 22626f6f6c22 c0", "dynamic", new Dynamic("bool", null)],
    ["a string that starts with a byte order mark", "a4 ef bb bf 61", "string", "\ufeffa"],
  ])("reads %s", (_name, bytes, type, value) => {
    expect(decodeMsgpack(hex(bytes), type)).toEqual(value);
  });

  it("keeps a byte order mark at the start of long text", () => {
    const text = `\ufeff${"a".repeat(1000)}`;
    expect(decodeMsgpack(encodeMsgpack({ [text]: text }, ["map", "string"]), ["map", "string"])).toEqual({
      [text]: text,
    });
  });

  it("writes fractions as the text that was meant, and unknowns as Terraform does", () => {
    expect(Buffer.from(encodeMsgpack([0.1, Unknown], ["list", "number"]))).toEqual(hex("92 a3302e31 d40000"));
  });

  it("treats __proto__ as a key like any other", () => {
    const map = JSON.parse('{"__proto__":"a","constructor":"b"}');
    expect(Object.entries(decodeMsgpack(encodeMsgpack(map, ["map", "string"]), ["map", "string"]))).toEqual(
      Object.entries(map),
    );
  });

  it("carries any plain data through a dynamic value", () => {
    fc.assert(
      fc.property(fc.jsonValue(), (json) => {
        const value = fromPlain(json, [], () => {});
        const back = decodeMsgpack(encodeMsgpack(value, "dynamic"), "dynamic");
        expect(JSON.stringify(toPlain(back) ?? null, (_key, item) => item ?? null)).toBe(
          JSON.stringify(json),
        );
      }),
      seeded,
    );
  });

  it("refuses deep nesting and absurd lengths at once", () => {
    const type = `${'["list",'.repeat(300)}"bool"${"]".repeat(300)}`;
    expect(() => decodeMsgpack(encode([Buffer.from(type), []]), "dynamic")).toThrow(
      "nested more than 200 levels",
    );
    expect(() => decodeMsgpack(hex("dd 7f ff ff ff"), ["list", "bool"])).toThrow("Max length exceeded");
  });

  it("gives a value or an Error for damaged bytes, and never overflows the stack", () => {
    const good = encodeMsgpack(
      fromPlain({ a: [1, 0.5, "x"], b: { c: true } }, [], () => {}),
      "dynamic",
    );
    const damage = fc.array(fc.tuple(fc.nat(good.length - 1), fc.nat(255)), { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(damage, (edits) => {
        const bytes = Uint8Array.from(good);
        for (const [at, byte] of edits) bytes[at] = byte;
        try {
          expect(decodeMsgpack(bytes, "dynamic")).not.toBeUndefined();
        } catch (error) {
          expect(error.name === "TypeError" || /call stack/.test(error.message), error.message).toBe(false);
        }
      }),
      { ...seeded, numRuns: 3000 },
    );
  });
});

describe("stored JSON", () => {
  it("keeps every digit, and leaves digits in strings alone", () => {
    expect(
      parseExactJson(
        `{"a":${third},"b":"\\\\\\" 12345678901234567890","c":-9007199254740993,"d":0.30000000000000004}`,
      ),
    ).toEqual({
      a: new ExactNumber(third),
      b: '\\" 12345678901234567890',
      c: new ExactNumber("-9007199254740993"),
      d: 0.30000000000000004,
    });
  });

  it("agrees with JSON.parse wherever that is exact", () => {
    fc.assert(
      fc.property(fc.json(), (json) => void expect(parseExactJson(json)).toEqual(JSON.parse(json))),
      seeded,
    );
  });

  it("is read as leniently as Go providers read it", () => {
    const type = ["object", { count: "number", on: "bool", name: "string", absent: "string" }];
    expect(fromJson({ count: "3", on: "true", name: 7, extra: 1 }, type)).toEqual({
      count: 3,
      on: true,
      name: "7",
      absent: null,
    });
    expect(() => fromJson({ count: "many" }, type)).toThrow("count is not a number");
  });

  it("is never quoted in an error", () => {
    expect(() => parseExactJson('{"key": secret}')).toThrow(/^The stored value is not valid JSON\.$/);
  });
});

describe("numbers and sets", () => {
  it("reads any whole number exactly", () => {
    fc.assert(
      fc.property(fc.bigInt(), (whole) => void expect(toBigInt(parseNumber(String(whole)))).toBe(whole)),
      seeded,
    );
    expect(["", "1e99999", "0x10", "NaN", "1 "].map(parseNumber)).toEqual(Array(5).fill(undefined));
  });

  it("compares sets in any order, and lists in theirs", () => {
    expect(identical(["a", "b"], ["b", "a"], ["set", "string"])).toBe(true);
    expect(identical(["a", "b"], ["b", "a"], ["list", "string"])).toBe(false);
    expect(identical(["a,b"], ["a", "b"], ["set", "string"])).toBe(false);
    expect(identical(new ExactNumber("1.50e1"), 15, "number")).toBe(true);
  });
});
