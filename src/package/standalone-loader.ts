// The main script of a single executable. It holds the bundle's files as assets, since `require` there
// reaches only Node's own modules.
import { dirname } from "node:path";
import { getAsset } from "node:sea";
import { compileFunction } from "node:vm";

const loaded = new Map<string, { exports: unknown }>();

function load(id: string): unknown {
  if (!id.startsWith("./")) return require(id);
  let chunk = loaded.get(id);
  if (!chunk) {
    const filename = id.slice("./".length);
    const parameters = ["module", "exports", "require", "__filename", "__dirname"];
    const run = compileFunction(getAsset(filename, "utf8"), parameters, { filename });
    chunk = { exports: {} };
    loaded.set(id, chunk);
    run(chunk, chunk.exports, load, process.execPath, dirname(process.execPath));
  }
  return chunk.exports;
}

const { plugin, serve } = load("./provider.cjs") as { plugin: unknown; serve(plugin: unknown): void };
serve(plugin);
