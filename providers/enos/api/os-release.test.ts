import { existsSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseOsRelease } from "./os-release.js";

describe("parseOsRelease", () => {
  it.each([
    ["ID=debian", "debian"],
    ['ID="openEuler"', "openEuler"],
    ["ID='sles'", "sles"],
    ['ID="a=b"', "a=b"],
    [String.raw`ID="say \"\$x\" \\ \n"`, String.raw`say "$x" \ \n`],
    [String.raw`ID='a\b'`, String.raw`a\b`],
    [String.raw`ID=a\ b`, "a b"],
    ["ID=$(reboot)", "$(reboot)"],
    ["ID=Wind River Linux", "Wind River Linux"],
    ["ID=arch  # rolling", "arch"],
    ['ID="arch" # rolling', "arch"],
    ["ID=first\nID=last", "last"],
    ["# ID=no\n\nVERSION_ID=1\nID_LIKE=no\nID=yes", "yes"],
    ['\uFEFFID="alma"\r\nNAME=x\r\n', "alma"],
    ["  ID=indented \t\n", "indented"],
    ["ID=", ""],
    ["NAME=x", undefined],
  ])("reads %j", (text, id) => {
    expect(parseOsRelease(text).get("ID")).toBe(id);
  });

  it("reads back any quoted value, and survives any text", () => {
    const noise = fc.string({ unit: fc.constantFrom(..."AB_=\"'\\ #$\r\n\0é") });
    const property = fc.property(fc.string(), noise, (value, before) => {
      const text = `${before}\nID="${value.replace(/[$`"\\]/g, "\\$&")}"`;
      expect(parseOsRelease(text).get("ID")).toBe(value);
    });
    fc.assert(property, { seed: 7, numRuns: 1000 });
  });

  // A folder of real files, with an expected.json that maps each name to its distro and distro_version.
  const samples = process.env.OS_RELEASE_SAMPLES ?? "";
  it.skipIf(!existsSync(samples))("agrees with a shell on the files in OS_RELEASE_SAMPLES", () => {
    const expected = JSON.parse(readFileSync(`${samples}/expected.json`, "utf8"));
    const actual = Object.keys(expected).map((name) => {
      const values = parseOsRelease(readFileSync(`${samples}/${name}`, "utf8"));
      return [name, { distro: values.get("ID") ?? "", distro_version: values.get("VERSION_ID") ?? "" }];
    });
    expect(Object.fromEntries(actual)).toEqual(expected);
  });
});
