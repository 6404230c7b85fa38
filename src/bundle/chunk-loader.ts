import { dirname } from "node:path";

export const chunkParameters = ["module", "exports", "require", "__filename", "__dirname"];

/** Starts the provider in a bundle, with a `require` of our own for the bundle's files. */
export function serveBundle(compile: (name: string) => { run: CallableFunction; filename: string }): void {
  const loaded = new Map<string, { exports: unknown }>();
  const load = (id: string): unknown => {
    if (!id.startsWith("./")) return require(id);
    let chunk = loaded.get(id);
    if (!chunk) {
      const { run, filename } = compile(id.slice("./".length));
      chunk = { exports: {} };
      loaded.set(id, chunk);
      run(chunk, chunk.exports, load, filename, dirname(filename));
    }
    return chunk.exports;
  };
  const { plugin, serve } = load("./provider.cjs") as { plugin: unknown; serve(plugin: unknown): void };
  serve(plugin);
}
