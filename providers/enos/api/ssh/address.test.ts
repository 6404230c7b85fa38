import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { joinHostPort } from "../../../shared/net/ipv6.js";
import { parseAddress } from "./address.js";

describe("parseAddress", () => {
  it.each([
    ["db.example", { host: "db.example" }],
    ["10.0.0.5:2222", { host: "10.0.0.5", port: 2222 }],
    [" 10.0.0.5\r\n", { host: "10.0.0.5" }],
    ["::1", { host: "::1" }],
    ["2001:DB8::22", { host: "2001:DB8::22" }],
    ["::ffff:10.0.0.5", { host: "::ffff:10.0.0.5" }],
    ["[::1]", { host: "::1" }],
    ["[fe80::1%eth0]:2222", { host: "fe80::1%eth0", port: 2222 }],
  ])("reads %j", (text, address) => {
    expect(parseAddress(text)).toEqual(address);
  });

  it.each([
    "",
    "a b",
    "db:",
    "db:0",
    "db:65536",
    "db:ssh",
    "ssh://db",
    "me@db",
    "[db]",
    "[::1",
    "1:2:3",
    "10.0.0.5/24",
  ])("refuses %j", (text) => expect(parseAddress(text)).toBeUndefined());

  it("survives any text, and reads back what it accepted", () => {
    const text = fc.string({ unit: fc.constantFrom(..."019af:.[]%- /é"), maxLength: 14 });
    const property = fc.property(text, (input) => {
      const address = parseAddress(input);
      if (!address) return;
      const whole = { port: 22, ...address };
      expect(parseAddress(joinHostPort(whole))).toEqual(whole);
    });
    fc.assert(property, { seed: 7, numRuns: 3000 });
  });
});
