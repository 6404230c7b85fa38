import fc from "fast-check";
import { expect, it } from "vitest";
import { formatEndpoint, parseEndpoint } from "./endpoint.js";

it.each([
  ["10.0.0.5", "10.0.0.5:50000"],
  ["10.0.0.5:50001", "10.0.0.5:50001"],
  ["cp1", "cp1:50000"],
  [" CP1.Example.com.:443\r\n", "cp1.example.com.:443"],
  ["fd00::5", "[fd00::5]:50000"],
  ["fd00::5:443", "[fd00::5:443]:50000"],
  ["[fd00::5]", "[fd00::5]:50000"],
  ["[FD00::5]:443", "[fd00::5]:443"],
])("reads %j as %s", (text, address) => {
  expect(formatEndpoint(parseEndpoint(text))).toBe(address);
});

it.each([
  "",
  "https://10.0.0.5:50000",
  "10.0.0.5/24",
  "10.0.0",
  "10.0.0.256",
  "0x7f",
  "a:0",
  "a:65536",
  "a:",
  "[a]",
  "a,b",
  "a b",
  "root@a",
  "unix:/run/x",
  "-a",
])("refuses %j", (text) => {
  expect(parseEndpoint(text)).toBeUndefined();
});

it("accepts only what it can print as an address and read again", () => {
  const unit = fc.constantFrom(..."a0f1.:[]/%-_@ ", "::", "10.0.0.5", ":50000");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 8 }), (text) => {
      const endpoint = parseEndpoint(text);
      if (!endpoint) return;
      expect(URL.canParse(`https://${formatEndpoint(endpoint)}`)).toBe(true);
      expect(parseEndpoint(formatEndpoint(endpoint))).toEqual({
        host: endpoint.host,
        port: endpoint.port ?? 50000,
      });
    }),
    { seed: 1, numRuns: 5000 },
  );
});
