import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";

/** Bytes that can be read from the start any number of times. */
export type Source = () => AsyncIterable<Buffer> | Iterable<Buffer>;

export interface Digest {
  readonly size: number;
  readonly sum: string;
}

const chunkBytes = 64 * 1024;

export function fileSource(path: string): Source {
  return () => createReadStream(path, { highWaterMark: chunkBytes });
}

export function textSource(text: string): Source {
  return function* () {
    const bytes = Buffer.from(text);
    for (let start = 0; start < bytes.length; start += chunkBytes) {
      yield bytes.subarray(start, start + chunkBytes);
    }
  };
}

export async function digest(source: Source, signal: AbortSignal): Promise<Digest> {
  const hash = createHash("sha256");
  let size = 0;
  for await (const chunk of source()) {
    signal.throwIfAborted();
    hash.update(chunk);
    size += chunk.length;
  }
  return { size, sum: hash.digest("hex") };
}

/** Holds the last chunk back until all have matched the digest, so a changed source never arrives whole. */
export async function* verified(source: Source, { size, sum }: Digest): AsyncGenerator<Buffer> {
  const hash = createHash("sha256");
  let read = 0;
  let held: Buffer | undefined;
  for await (const chunk of source()) {
    hash.update(chunk);
    read += chunk.length;
    if (read > size) break;
    if (held) yield held;
    held = chunk;
  }
  if (hash.digest("hex") !== sum) {
    throw new Error("The source changed while it was being copied. Apply again.");
  }
  if (held) yield held;
}
