// An ad hoc signature, without which macOS on Apple silicon ends a program as it starts. It names no signer:
// it is a table of the hashes of the file's pages. Apple's own tool runs only on a Mac.
import { hash } from "node:crypto";

const headerBytes = 32;
const commands = { segment: 0x19, codeSignature: 0x1d };
const pageBits = 12;
const hashBytes = 32;
/** That of Apple silicon, which is a multiple of Intel's. */
const memoryPage = 0x4000;

const roundUp = (size: number, unit: number): number => Math.ceil(size / unit) * unit;

/** The offset of each segment's load command, by its name, and of the end of the commands. */
function readCommands(program: Buffer): { segments: Map<string, number>; end: number } {
  const segments = new Map<string, number>();
  let end = headerBytes;
  for (let left = program.readUInt32LE(16); left > 0; left--) {
    const kind = program.readUInt32LE(end);
    if (kind === commands.codeSignature) throw new Error("The program is signed already.");
    if (kind === commands.segment)
      segments.set(program.toString("latin1", end + 8, end + 24).replace(/\0+$/, ""), end);
    end += program.readUInt32LE(end + 4);
  }
  return { segments, end };
}

/** Signatures are big-endian, whatever the program is. */
function words(...values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 4);
  for (const [index, value] of values.entries()) bytes.writeUInt32BE(value, index * 4);
  return bytes;
}

/** All of a signature that comes before its hashes: a SuperBlob that holds one CodeDirectory, of version 0x20400. */
function signatureHead(identifier: string, codeBytes: number, textBytes: number): Buffer {
  const name = Buffer.from(`${identifier}\0`);
  const pages = Math.ceil(codeBytes / 2 ** pageBits);
  const [outerBytes, nameOffset] = [20, 88];
  const hashOffset = nameOffset + name.length;
  const length = hashOffset + pages * hashBytes;
  const [adHoc, sha256, mainProgram] = [2, 2, 1];
  return Buffer.concat([
    words(0xfade0cc0, outerBytes + length, 1, 0, outerBytes),
    words(0xfade0c02, length, 0x20400, adHoc, hashOffset, nameOffset, 0, pages, codeBytes),
    Uint8Array.of(hashBytes, sha256, 0, pageBits),
    // No scatter table, team or 64-bit limit.
    Buffer.alloc(24),
    // The executable segment's start, size and flags, 64 bits each.
    words(0, 0, 0, textBytes, 0, mainProgram),
    name,
  ]);
}

/** Signs a 64-bit Mach-O program that has no signature. */
export function signAdHoc(unsigned: Buffer, identifier: string): Buffer {
  const code = Buffer.concat([unsigned], roundUp(unsigned.length, 16));
  const { segments, end } = readCommands(code);
  const [text, linkEdit] = [segments.get("__TEXT"), segments.get("__LINKEDIT")];
  if (!text || !linkEdit || code.subarray(end, end + 16).some(Boolean)) {
    throw new Error("The program has no room for a signature.");
  }
  const head = signatureHead(identifier, code.length, code.readUInt32LE(text + 48));
  const size = head.readUInt32BE(4);

  // The header is among the pages, so it must describe the signature before they are hashed.
  for (const [index, value] of [commands.codeSignature, 16, code.length, size].entries()) {
    code.writeUInt32LE(value, end + index * 4);
  }
  code.writeUInt32LE(code.readUInt32LE(16) + 1, 16);
  code.writeUInt32LE(end + 16 - headerBytes, 20);
  const linkEditBytes = code.length + size - code.readUInt32LE(linkEdit + 40);
  code.writeBigUInt64LE(BigInt(roundUp(linkEditBytes, memoryPage)), linkEdit + 32);
  code.writeBigUInt64LE(BigInt(linkEditBytes), linkEdit + 48);

  const hashes: Buffer[] = [];
  for (let start = 0; start < code.length; start += 2 ** pageBits) {
    hashes.push(hash("sha256", code.subarray(start, start + 2 ** pageBits), "buffer"));
  }
  return Buffer.concat([code, head, ...hashes]);
}
