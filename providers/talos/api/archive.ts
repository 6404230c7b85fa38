import { gunzipSync } from "node:zlib";

export const MAX_ARCHIVE_BYTES = 4 * 2 ** 20;
const BLOCK = 512;

/**
 * One file from a gzipped tar. Talos ends its archive right after the content, without padding or
 * end blocks, and tar libraries refuse that.
 */
export function readArchivedFile(archive: Uint8Array, name: string): Buffer {
  let tar: Buffer;
  try {
    tar = gunzipSync(archive, { maxOutputLength: MAX_ARCHIVE_BYTES });
  } catch (error) {
    if (error instanceof RangeError) {
      throw new Error("The node's archive unpacks to more than the limit of 4 MiB.");
    }
    throw new Error("The node's archive is not whole gzip data.", { cause: error });
  }
  const field = (start: number, length: number): string =>
    tar.toString("latin1", start, start + length).replace(/\0.*/s, "");

  for (let header = 0; header + BLOCK <= tar.length && tar[header] !== 0; ) {
    const octal = field(header + 124, 12).trim();
    const start = header + BLOCK;
    const size = Number.parseInt(octal, 8);
    if (!/^[0-7]+$/.test(octal) || start + size > tar.length) {
      throw new Error("The node's archive is cut short or damaged.");
    }
    if (field(header, 100) === name) return tar.subarray(start, start + size);
    header = start + Math.ceil(size / BLOCK) * BLOCK;
  }
  throw new Error(`The node's archive holds no file named ${name}.`);
}
