import { createHash } from "node:crypto";
import type { Files } from "../bundle/files.js";

export function sha256(contents: string | Uint8Array): string {
  return createHash("sha256").update(contents).digest("hex");
}

/** The `h1:` hash that a lock file holds for a package: Go's `dirhash.Hash1`. */
export function packageHash(files: Files): string {
  const lines = [...files]
    .sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
    .map(([path, contents]) => `${sha256(contents)}  ${path}\n`);
  return `h1:${createHash("sha256").update(lines.join("")).digest("base64")}`;
}
