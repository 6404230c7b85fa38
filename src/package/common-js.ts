// Turns esbuild's split ES modules into CommonJS. Everything needed at start is joined into one file,
// provider.cjs; the rest stays in chunks that are not even read until their dynamic import runs.
import { basename, join } from "node:path";
import { build, type Metafile, type OnResolveResult, type OutputFile, type Plugin } from "esbuild";
import type { Files } from "./files.js";
import { virtualModules } from "./virtual-modules.js";

interface Split {
  metafile: Metafile;
  outputFiles: OutputFile[];
}

/** The chunks that the entry points import statically, with the one that guards stdout first. */
function eagerChunks({ outputs }: Metafile): Set<string> {
  const eager = new Set(["guard.js", "provider.js"]);
  for (const chunk of eager) {
    for (const { path, kind, external } of outputs[chunk]?.imports ?? []) {
      if (!external && kind === "import-statement") eager.add(path);
    }
  }
  return eager;
}

function lazyEntry(chunk: string, { inputs, outputs }: Metafile): string {
  const { entryPoint = "", exports = [] } = outputs[chunk] ?? {};
  // Node gives `import()` of a CommonJS module its named exports too; esbuild gives only the default.
  if (inputs[entryPoint]?.format === "cjs") {
    return `import all from "own:${chunk}"; module.exports = { ...all, default: all, __esModule: true };`;
  }
  const defaultExport = exports.includes("default") ? `export { default } from "own:${chunk}";` : "";
  return `export * from "own:${chunk}"; ${defaultExport}`;
}

export async function toCommonJs(split: Split, root: string, sourceMaps: boolean): Promise<Files> {
  const texts = new Map(split.outputFiles.map((file) => [basename(file.path), file.text]));
  const eager = eagerChunks(split.metafile);
  // esbuild's names hash the paths of the sources, which differ between machines; positions do not.
  const names = new Map([...texts.keys()].map((chunk, index) => [chunk, `chunk${index}`]));

  const entries: Record<string, string> = {
    provider: [...eager].map((chunk) => `export * as ${names.get(chunk)} from "own:${chunk}";`).join("\n"),
  };
  entries.provider += `export * from "own:provider.js";`;
  const helpers: Record<string, string> = {
    meta: `export const importMetaUrl = /* @__PURE__ */ (() => require("node:url").pathToFileURL(__filename).href)();`,
  };
  for (const [chunk, name] of names) {
    if (eager.has(chunk)) helpers[name] = `module.exports = require("built:provider").${name};`;
    else entries[name] = lazyEntry(chunk, split.metafile);
  }

  const chunks: Plugin = {
    name: "chunks",
    setup(build) {
      const own = (chunk: string): OnResolveResult => ({
        path: join(root, `${names.get(chunk)}.js`),
        pluginData: chunk,
      });
      const built = (name?: string): OnResolveResult => ({
        path: `./${name}.cjs`,
        external: true,
      });
      build.onResolve({ filter: /^/ }, ({ path, pluginData: importer }) => {
        if (path.startsWith("own:")) return own(path.slice("own:".length));
        if (path.startsWith("built:")) return built(path.slice("built:".length));
        const chunk = path.slice("./".length);
        if (!texts.has(chunk)) return { path, external: true };
        if (!eager.has(chunk)) return built(names.get(chunk));
        return eager.has(importer) ? own(chunk) : { path: names.get(chunk), namespace: "virtual" };
      });
      build.onLoad({ filter: /^/, namespace: "file" }, ({ pluginData }) => ({
        contents: texts.get(pluginData),
        pluginData,
      }));
    },
  };

  const { outputFiles } = await build({
    entryPoints: Object.keys(entries).map((name) => ({ in: `virtual:${name}`, out: name })),
    plugins: [virtualModules({ ...entries, ...helpers }), chunks],
    absWorkingDir: root,
    outdir: root,
    outExtension: { ".js": ".cjs" },
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20.19",
    supported: { "dynamic-import": false },
    banner: { js: '"use strict";' },
    inject: ["virtual:meta"],
    define: {
      "import.meta.url": "importMetaUrl",
      "import.meta.filename": "__filename",
      "import.meta.dirname": "__dirname",
    },
    sourcemap: sourceMaps && "inline",
    sourceRoot: `${root}/`,
    // Names are kept: libraries compare them, and stack traces show them.
    minifyWhitespace: true,
    lineLimit: 500,
    write: false,
    logLevel: "silent",
  });
  return new Map(outputFiles.map((file) => [basename(file.path), file.text]));
}
