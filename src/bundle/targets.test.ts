import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { executableTargets, hostTarget } from "./targets.js";

function header(fields: Record<number, string>): Buffer {
  const bytes = Buffer.alloc(256);
  for (const [offset, hex] of Object.entries(fields)) bytes.write(hex, Number(offset), "hex");
  return bytes;
}

it("knows the running Node", () => {
  expect(executableTargets(readFileSync(process.execPath))).toEqual([hostTarget]);
});

it.each([
  ["linux_arm64", { 0: "7f454c46", 18: "b700" }],
  ["darwin_amd64", { 0: "cffaedfe07000001" }],
  ["darwin_arm64", { 0: "cffaedfe0c000001" }],
  ["windows_amd64", { 0: "4d5a", 60: "80000000", 128: "504500006486" }],
  ["windows_arm64", { 0: "4d5a", 60: "80000000", 128: "5045000064aa" }],
  ["darwin_amd64,darwin_arm64", { 0: "cafebabe00000002", 8: "01000007", 28: "0100000c" }],
  [undefined, { 0: "4d5a", 60: "ffffffff" }],
])("reads a header for %s", (target, fields) => {
  expect(executableTargets(header(fields)).join() || undefined).toBe(target);
});

it("survives any bytes after a known signature", () => {
  const signature = fc
    .constantFrom("7f454c46", "cffaedfe", "cafebabe", "4d5a")
    .map((hex) => Buffer.from(hex, "hex"));
  const property = fc.property(signature, fc.uint8Array({ maxLength: 100, size: "max" }), (start, rest) => {
    expect(() => executableTargets(Buffer.concat([start, rest]))).not.toThrow();
  });
  fc.assert(property, { seed: 1 });
});
