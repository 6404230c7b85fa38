// Turns split ES modules into CommonJS. Everything needed at start is joined into one file,
// provider.cjs; the rest stays in chunks that are not even read until their dynamic import runs.
import { basename, join } from "node:path";
import { type BuildFailure, build, type Plugin } from "esbuild";
import type { Chunk } from "./chunks.js";
import type { Files } from "./files.js";
import { filesFolder, locateModule } from "./layout.js";
import { virtualModules } from "./virtual-modules.js";

function eagerEntry(chunks: Chunk[]): string {
  const shared = chunks.map(({ name }) => `export * as "${name}" from "text:${name}";`);
  return `${shared.join("")} export * from "text:provider";`;
}

function lazyEntry({ name, wrapsCommonJs, hasDefault }: Chunk): string {
  // Node gives `import()` of a CommonJS module its named exports too; esbuild gives only the default.
  if (wrapsCommonJs) {
    return `import all from "text:${name}"; module.exports = { ...all, default: all, __esModule: true };`;
  }
  return `export * from "text:${name}"; ${hasDefault ? `export { default } from "text:${name}";` : ""}`;
}

function linkChunks(chunks: Chunk[], root: string): Plugin {
  const find = (path: string): Chunk | undefined => chunks.find(({ name }) => name === basename(path, ".js"));
  return {
    name: "link-chunks",
    setup(build) {
      build.onResolve({ filter: /^text:/ }, ({ path }) => ({ path: join(root, path.replace("text:", "")) }));
      build.onResolve({ filter: /^/ }, ({ path, importer }) => {
        const chunk = path.startsWith("./") ? find(path) : undefined;
        if (!chunk) return { path, external: true };
        if (!chunk.eager) return { path: `./${chunk.name}.cjs`, external: true };
        if (find(importer)?.eager) return { path: join(root, chunk.name) };
        return { path: chunk.name, namespace: "loaded" };
      });
      build.onLoad({ filter: /^/, namespace: "file" }, ({ path }) => ({ contents: find(path)?.text }));
      build.onLoad({ filter: /^/, namespace: "loaded" }, ({ path }) => ({
        contents: `module.exports = require("./provider.cjs")["${path}"];`,
      }));
    },
  };
}

/** The bundle's files, or undefined if it awaits at the top level, which CommonJS cannot. */
export async function toCommonJs(
  chunks: Chunk[],
  root: string,
  sourceMaps: boolean,
): Promise<Files | undefined> {
  const entries = {
    provider: eagerEntry(chunks.filter(({ eager }) => eager)),
    ...Object.fromEntries(
      chunks.filter(({ eager }) => !eager).map((chunk) => [chunk.name, lazyEntry(chunk)]),
    ),
  };
  const built = await build({
    entryPoints: Object.keys(entries).map((name) => ({ in: `virtual:${name}`, out: name })),
    plugins: [
      virtualModules({ ...entries, locate: locateModule(`__dirname, "${filesFolder}"`) }),
      linkChunks(chunks, root),
    ],
    absWorkingDir: root,
    outdir: root,
    outExtension: { ".js": ".cjs" },
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20.19",
    supported: { "dynamic-import": false },
    banner: { js: '"use strict";' },
    inject: ["virtual:locate"],
    sourcemap: sourceMaps && "inline",
    sourceRoot: `${root}/`,
    // Names are kept: libraries compare them, and stack traces show them.
    minifyWhitespace: true,
    lineLimit: 500,
    write: false,
    logLevel: "silent",
  }).catch((failure: BuildFailure) => {
    if (!failure.errors?.some(({ text }) => text.startsWith("Top-level await"))) throw failure;
  });
  return built ? new Map(built.outputFiles.map((file) => [basename(file.path), file.text])) : undefined;
}
