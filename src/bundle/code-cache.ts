// V8's compiled code for a bundle's files, kept in the user's cache folder. It is never kept in the
// package, whose bytes a lock file pins.
import { hash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

/** Each run compiles other functions, so the cache is saved again until two commands' worth have added to it. */
const warmUpRuns = 6;
const digestBytes = 20;
const keptForMilliseconds = 30 * 86_400_000;

/** Terrasmith's folder among a user's caches. What lies in it unchanged for a month is removed. */
export function cacheRoot(home: string): string {
  const usual = process.platform === "darwin" ? "Library/Caches" : ".cache";
  return join(process.env.XDG_CACHE_HOME || join(home, usual), "terrasmith");
}

/** Where one build's compiled code is kept, if the user has a place for it. */
export function cacheFolder(build: string): string | undefined {
  const { XDG_CACHE_HOME, HOME = "" } = process.env;
  if (!XDG_CACHE_HOME && !HOME) return undefined;
  return join(cacheRoot(HOME), `${build}-${process.version}-${process.arch}`);
}

/** A file is its digest, a byte that counts the runs so far, and the code. */
function read(file: string): Buffer | undefined {
  try {
    // It will be run, so it must be the user's own. V8 crashes on damaged code instead of refusing it.
    const { uid, mode } = statSync(file);
    if (uid !== process.getuid?.() || mode & 0o022) return undefined;
    const bytes = readFileSync(file);
    const content = bytes.subarray(digestBytes);
    return hash("sha1", content, "buffer").equals(bytes.subarray(0, digestBytes)) ? content : undefined;
  } catch {
    return undefined;
  }
}

function write(file: string, content: Buffer): void {
  try {
    const folder = dirname(file);
    if (mkdirSync(folder, { recursive: true, mode: 0o700 })) removeOldBuilds(dirname(folder));
    const temporary = `${file}.${process.pid}`;
    writeFileSync(temporary, Buffer.concat([hash("sha1", content, "buffer"), content]), {
      mode: 0o600,
      flag: "wx",
    });
    renameSync(temporary, file);
  } catch {
    // Without a cache the provider only starts a little later.
  }
}

function removeOldBuilds(parent: string): void {
  for (const folder of readdirSync(parent).map((name) => join(parent, name))) {
    if (Date.now() - statSync(folder).mtimeMs > keptForMilliseconds) rmSync(folder, { recursive: true });
  }
}

export function compileCached(source: string, filename: string, cacheFile: string): Script {
  const cached = read(cacheFile);
  const script = new Script(source, { filename, cachedData: cached?.subarray(1) });
  const runs = script.cachedDataRejected ? 0 : (cached?.[0] ?? 0);
  if (runs < warmUpRuns) {
    process.once("exit", () =>
      write(cacheFile, Buffer.concat([Uint8Array.of(runs + 1), script.createCachedData()])),
    );
  }
  return script;
}
