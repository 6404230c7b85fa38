import { type Zippable, zipSync } from "fflate";
import { type Files, isExecutable } from "../bundle/files.js";

const unix = 3;

/** Zips a package reproducibly, keeping the executable's mode. */
export function zip(files: Files): Uint8Array {
  // Zip stores local time, so a local date gives the same bytes in every time zone.
  const mtime = new Date(2000, 0, 1);
  const entries: Zippable = {};
  for (const [path, contents] of [...files].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const mode = isExecutable(path, contents) ? 0o100755 : 0o100644;
    const bytes = typeof contents === "string" ? Buffer.from(contents) : contents;
    entries[path] = [bytes, { os: unix, attrs: mode << 16, mtime }];
  }
  return zipSync(entries);
}
