import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, it } from "vitest";
import { unfinishedArchive } from "../simulator/kubeconfig.js";
import { readArchivedFile } from "./archive.js";

const tar = (name: string, text: string) => gunzipSync(unfinishedArchive(name, text));
const padded = (bytes: Buffer) => Buffer.concat([bytes], Math.ceil(bytes.length / 512) * 512);
const read = (bytes: Buffer) => readArchivedFile(gzipSync(bytes), "kubeconfig").toString();

it("reads the unfinished archive that Talos sends, and a finished one", () => {
  expect(read(tar("kubeconfig", "é\n"))).toBe("é\n");
  expect(
    read(Buffer.concat([padded(tar("other", "x")), padded(tar("kubeconfig", "y")), Buffer.alloc(1024)])),
  ).toBe("y");
});

it("says what is wrong with any other", () => {
  expect(() => read(tar("kubeconfig", "abc").subarray(0, -1))).toThrow("cut short or damaged");
  expect(() => read(tar("other", "abc"))).toThrow("holds no file named kubeconfig");
  expect(() => readArchivedFile(Buffer.from("<html>"), "kubeconfig")).toThrow("not whole gzip data");
  expect(() => read(Buffer.alloc(5 * 2 ** 20))).toThrow("more than the limit of 4 MiB");
});

it("ends on any damage with a part of the archive or an explanation", () => {
  const whole = tar("kubeconfig", "content");
  const damage = fc.array(
    fc.tuple(fc.integer({ min: 0, max: 140 }), fc.constantFrom(0, 32, 45, 48, 55, 57, 255)),
  );
  fc.assert(
    fc.property(damage, fc.nat(whole.length), (changes, cut) => {
      const bytes = Buffer.from(whole.subarray(0, cut % 2 ? cut : undefined));
      for (const [index, byte] of changes) bytes[index] = byte;
      try {
        return "content".startsWith(read(bytes));
      } catch (error) {
        return error.message.startsWith("The node's archive");
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});
