import { writeSync } from "node:fs";
import { dirname } from "node:path";

export const chunkParameters = ["module", "exports", "require", "__filename", "__dirname"];

/** Whether a path in a package is that of the CommonJS bundle's own code. */
export const isChunk = (path: string): boolean => /^(provider|chunk-\d+)\.cjs$/.test(path);

interface Provider {
  plugin: unknown;
  serve(plugin: unknown): void;
}

/** Serves what `provider.cjs` exports, which is a promise if the bundle is ES modules. */
export function serveProvider(load: () => unknown): void {
  new Promise<Provider>((resolve) => resolve(load() as Provider)).then(
    ({ plugin, serve }) => serve(plugin),
    (error: Error) => {
      // Of a provider that fails to start, Terraform shows only the first line of stdout.
      writeSync(1, `The provider could not start: ${error?.message ?? error}\n`);
      writeSync(2, `${error?.stack ?? error}\n`);
      process.exit(1);
    },
  );
}

/** Starts the provider in a bundle, with a `require` of our own for its chunks and `other` for the rest. */
export function serveBundle(
  compile: (name: string) => { run: CallableFunction; filename: string },
  other: (id: string) => unknown,
): void {
  const loaded = new Map<string, { exports: unknown }>();
  const load = (id: string): unknown => {
    const name = id.slice("./".length);
    if (!id.startsWith("./") || !isChunk(name)) return other(id);
    let chunk = loaded.get(id);
    if (!chunk) {
      const { run, filename } = compile(name);
      chunk = { exports: {} };
      loaded.set(id, chunk);
      run(chunk, chunk.exports, load, filename, dirname(filename));
    }
    return chunk.exports;
  };
  serveProvider(() => load("./provider.cjs"));
}
