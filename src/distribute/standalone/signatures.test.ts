import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { describeWith } from "../../../test/support/tools.js";
import { folderWith } from "../../bundle/fixtures/folders.js";
import { signAdHoc } from "./mach-o.js";
import { withoutAuthenticode } from "./pe.js";

/** An arm64 program of two segments, whose length is no multiple of 16. */
function machO(): Buffer {
  const program = Buffer.alloc(0x4000 + 5001, "code").fill(0, 0, 1024);
  for (const [index, word] of [0xfeedfacf, 0x0100000c, 0, 2, 2, 144].entries())
    program.writeUInt32LE(word, index * 4);
  for (const [at, name, start, size] of [
    [32, "__TEXT", 0, 0x4000],
    [104, "__LINKEDIT", 0x4000, 5001],
  ]) {
    program.writeUInt32LE(0x19, at);
    program.writeUInt32LE(72, at + 4);
    program.write(name, at + 8);
    program.writeUInt32LE(start, at + 40);
    program.writeUInt32LE(size, at + 48);
  }
  return program;
}

/** What macOS checks of a signature. */
function codeDirectory(signature: Buffer) {
  const directory = signature.subarray(signature.readUInt32BE(16));
  const word = (index: number) => directory.readUInt32BE(index * 4);
  return {
    head: [word(0), word(2), word(3)],
    identifier: directory.toString("utf8", word(5)).split("\0")[0],
    codeBytes: word(8),
    hashing: directory.toString("hex", 36, 40),
    executableSegment: directory.toString("hex", 64, 88),
    hashes: directory.toString("hex", word(4), word(4) + word(7) * 32),
  };
}

it("ends a Mach-O program with the hashes of its pages, inside its last segment", () => {
  const signed = signAdHoc(machO(), "name");
  const [command, , start, size] = [0, 1, 2, 3].map((index) => signed.readUInt32LE(176 + index * 4));
  expect([signed.readUInt32LE(16), signed.readUInt32LE(20), command]).toEqual([3, 160, 0x1d]);
  expect([start % 16, start + size, 0x4000 + signed.readUInt32LE(104 + 48)]).toEqual([
    0,
    signed.length,
    signed.length,
  ]);
  const pages = [0, 1, 2, 3, 4, 5].map((page) =>
    signed.subarray(page * 4096, Math.min(start, (page + 1) * 4096)),
  );
  expect(codeDirectory(signed.subarray(start)).hashes).toBe(
    pages.map((page) => hash("sha256", page)).join(""),
  );

  expect(() => signAdHoc(signed, "name")).toThrow("signed already");
  expect(() => signAdHoc(machO().fill(1, 176, 200), "name")).toThrow("no room");
});

describeWith(["sigtool"], "an ad hoc signature", (sigtool) => {
  it("says what sigtool's says", async () => {
    const signed = signAdHoc(machO(), "name");
    const file = join(await folderWith(), "program");
    writeFileSync(file, signed);
    const theirs = execFileSync(sigtool, ["--file", file, "--identifier", "name", "generate"]);
    expect(codeDirectory(signed.subarray(signed.readUInt32LE(184)))).toEqual(codeDirectory(theirs));
  });
});

it("takes a Windows program's signature off, and leaves an unsigned one as it is", () => {
  const unsigned = Buffer.alloc(512, 7).fill(0, 216, 220).fill(0, 296, 304);
  unsigned.writeUInt32LE(128, 60);
  const signed = Buffer.concat([unsigned, Buffer.from("certificates")]).fill(1, 216, 220);
  signed.writeUInt32LE(512, 296);
  signed.writeUInt32LE(12, 300);
  expect([withoutAuthenticode(signed), withoutAuthenticode(unsigned)]).toEqual([unsigned, unsigned]);
});
