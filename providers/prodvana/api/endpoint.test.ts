import { isIPv6 } from "node:net";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseEndpoint } from "./endpoint.js";

test.each([
  ["api.example", "api.example", 443],
  [" API.example:8443\r\n", "api.example", 8443],
  ["HTTPS://api.example:80/", "api.example", 80],
  ["10.0.0.1:443", "10.0.0.1", 443],
  ["fd00::1", "fd00::1", 443],
  ["[fd00::1]:50051", "fd00::1", 50051],
])("reads %j", (text, host, port) => {
  expect(parseEndpoint(text)).toEqual({ host, port });
});

test.each([
  "",
  "http://a.example",
  "a.example/v1",
  "me@a.example",
  "a:0",
  "a:65536",
  "a:b",
  "a b",
  "a,b",
  "[a]",
])("refuses %j", (text) => {
  expect(parseEndpoint(text)).toBeUndefined();
});

test("gives a usable address or nothing", () => {
  const unit = fc.constantFrom(
    "a",
    "1",
    "443",
    ".",
    ":",
    "::",
    "[",
    "]",
    "/",
    "https://",
    "%",
    "é",
    " ",
    "-",
  );
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const endpoint = parseEndpoint(text);
      if (!endpoint) return;
      const { host, port } = endpoint;
      expect(parseEndpoint(`${isIPv6(host) ? `[${host}]` : host}:${port}`)).toEqual(endpoint);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
