import fc from "fast-check";
import { expect, test } from "vitest";
import { readToken } from "./token.js";

const jwt = (claims) => `e30.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.c2ln`;

test.each([
  [jwt({ typ: "Bearer" }), "access"],
  [jwt({ token_use: "ACCESS", typ: "Refresh" }), "access"],
  [jwt({}), "access"],
  [jwt({ typ: "Offline" }), "refresh"],
  [jwt({ token_use: "refresh" }), "refresh"],
  [jwt({ typ: "ID" }), "unusable"],
  [jwt({ typ: "constructor" }), "unusable"],
  ["6f1c2f0e-8a0b-4c5d-9e7f-0123456789ab:c2VjcmV0+/==", "pull-secret"],
  ["an.opaque.token", "refresh"],
  ["“quoted”", "unusable"],
])("%s is of kind %s", (text, kind) => {
  expect(readToken(text).kind).toBe(kind);
});

test("a missing or zero exp never expires", () => {
  const expiries = [{ exp: 1700 }, { exp: 0 }, {}].map((claims) => readToken(jwt(claims)).expiry);
  expect(expiries).toEqual([1_700_000, Infinity, Infinity]);
});

test("a BOM, indentation and line breaks change nothing", () => {
  const clean = jwt({ typ: "Offline", exp: 5 });
  expect(readToken(`\uFEFF  ${clean.slice(0, 9)}\r\n  ${clean.slice(9)}\r\n`)).toEqual(readToken(clean));
});

test("whatever is taken for a token is safe in a header", () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.jsonValue().map(jwt));
  const property = fc.property(text, (given) => {
    const token = readToken(given);
    if (token.kind !== "unusable") expect(token.text).toMatch(/^[!-~]+$/);
    expect(token.expiry).not.toBeNaN();
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
