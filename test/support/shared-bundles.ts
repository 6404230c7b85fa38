// Lets the test files of one run, each a process of its own, bundle a provider once between them.
import { hash, randomUUID } from "node:crypto";
import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { Bundle } from "../../src/bundle/bundle.js";
import type { Files } from "../../src/bundle/files.js";

interface SharedBundle extends Bundle {
  /** When the bundler began to read the sources. */
  startedAt: number;
}

/** A file's time can lag behind the clock by one tick of the kernel. */
const tickMilliseconds = 20;

function isCurrent({ sources, startedAt }: SharedBundle): boolean {
  return sources.every((source) => {
    const changedAt = statSync(source, { throwIfNoEntry: false })?.ctimeMs ?? Infinity;
    return changedAt < startedAt - tickMilliseconds;
  });
}

/** The bundle of an entry file: the one in `folder`, unless a source has changed since it was made. */
export async function sharedBundle(entry: string, folder: string): Promise<Files> {
  const file = join(folder, `bundle-${hash("sha1", entry)}`);
  const shared: SharedBundle | undefined = existsSync(file) ? deserialize(readFileSync(file)) : undefined;
  if (shared && isCurrent(shared)) return shared.files;

  const { bundle } = await import("../../src/bundle/bundle.js");
  const made: SharedBundle = { startedAt: Date.now(), ...(await bundle(entry)) };
  // Written aside and renamed, since another file's tests may be reading it.
  const temporary = join(folder, randomUUID());
  writeFileSync(temporary, serialize(made));
  renameSync(temporary, file);
  return made.files;
}
