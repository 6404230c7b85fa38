import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chunkParameters, serveBundle, serveProvider } from "./chunk-loader.js";
import { cacheFolder, compileCached } from "./code-cache.js";

/** The launcher replaced them for this process alone. Programs that the provider runs get the user's. */
function restoreNodeOptions(): void {
  const { env } = process;
  const outer = env.TERRASMITH_OUTER_NODE_OPTIONS;
  if (outer === undefined) return;
  delete env.TERRASMITH_OUTER_NODE_OPTIONS;
  if (outer) env.NODE_OPTIONS = outer;
  else delete env.NODE_OPTIONS;
}

/** Starts the bundle in a folder. `build` is a hash of its files, since V8 checks only a source's length. */
export function start(folder: string, build: string): void {
  restoreNodeOptions();
  const cache = cacheFolder(build);
  // Only Node's own loader applies source maps.
  if (cache === undefined || process.sourceMapsEnabled) {
    serveProvider(() => require("./provider.cjs"));
    return;
  }
  serveBundle((name) => {
    const filename = join(folder, name);
    const source = `(function(${chunkParameters.join()}){${readFileSync(filename, "utf8")}\n})`;
    return { run: compileCached(source, filename, join(cache, name)).runInThisContext(), filename };
  }, require);
}
