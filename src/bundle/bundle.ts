import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { extname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildFailure, build, type Plugin } from "esbuild";
import { BuildError } from "./build-error.js";
import { readChunks } from "./chunks.js";
import { toCommonJs } from "./common-js.js";
import type { Files } from "./files.js";
import { projectOf } from "./project.js";
import { virtualModules } from "./virtual-modules.js";

export interface Bundle {
  /** `main.cjs`, `provider.cjs` with all that is needed at start, and the chunks loaded on first use. */
  files: Files;
  /** The absolute path of every source file that was read. */
  sources: string[];
}

export interface BundleOptions {
  /** Adds source maps. They hold absolute paths, so the result is not reproducible. */
  sourceMaps?: boolean;
}

/** Optional native accelerators, which libraries such as ssh2 try to load and do without. */
export const nativeModules = ["cpu-features", "*.node"];

// This file runs as TypeScript from src/ and as JavaScript from dist/.
function sdkFile(path: string): string {
  return fileURLToPath(new URL(`../${path}${extname(import.meta.url)}`, import.meta.url));
}

const sdk: Plugin = {
  name: "terrasmith",
  setup(build) {
    // The author's definitions and the server must share one copy of the SDK.
    build.onResolve({ filter: /^terrasmith$/ }, () => ({ path: sdkFile("index") }));
    build.onResolve({ filter: /^terrasmith\/http$/ }, () => ({ path: sdkFile("http/index") }));
    // Its default build is CommonJS, whose unused parts cannot be dropped.
    build.onResolve({ filter: /^@msgpack\/msgpack$/ }, ({ importer }) => ({
      path: createRequire(importer).resolve("@msgpack/msgpack/dist.esm/index.mjs"),
    }));
  },
};

function entryPoints(entry: string): Record<string, string> {
  const quoted = (path: string): string => JSON.stringify(sdkFile(path));
  return {
    guard: `import { guardStdout } from ${quoted("plugin/stdout")}; guardStdout();`,
    provider: `
      export { default as plugin } from ${JSON.stringify(entry)};
      export { checkPlugin } from ${quoted("define/check-plugin")};
      export { serve } from ${quoted("plugin/serve")};`,
  };
}

export async function compileLoader(name: "loader" | "standalone-loader", buildHash = ""): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [sdkFile(`bundle/${name}`)],
    bundle: true,
    external: ["./provider.cjs"],
    define: { buildHash: JSON.stringify(buildHash) },
    supported: { "node-colon-prefix-require": true },
    minifyIdentifiers: true,
    platform: "node",
    target: name === "loader" ? "node8" : "node20.19",
    minifyWhitespace: true,
    write: false,
    logLevel: "silent",
  });
  return outputFiles.map((file) => file.text).join("");
}

/** Bundles the module that default-exports a plugin, together with the server and every library. */
export async function bundle(entry: string, { sourceMaps = false }: BundleOptions = {}): Promise<Bundle> {
  const path = resolve(entry);
  if (!existsSync(path)) throw new Error(`Cannot build ${entry}: there is no such file.`);
  const { root, version = "0.1.0" } = projectOf(path);

  // esbuild splits at dynamic imports only for ES modules, which Node is slower to load.
  const split = await build({
    entryPoints: { guard: "virtual:guard", provider: "virtual:provider" },
    plugins: [virtualModules(entryPoints(path), root), sdk],
    absWorkingDir: root,
    outdir: root,
    bundle: true,
    splitting: true,
    chunkNames: "chunk-[hash]",
    format: "esm",
    platform: "node",
    target: "node20.19",
    supported: { "top-level-await": false },
    external: nativeModules,
    define: { TERRASMITH_PROVIDER_VERSION: JSON.stringify(version) },
    sourcemap: sourceMaps && "inline",
    minifyWhitespace: true,
    legalComments: "none",
    metafile: true,
    write: false,
    logLevel: "silent",
  }).catch((failure: BuildFailure) => {
    throw failure.errors ? new BuildError(entry, root, failure.errors) : failure;
  });

  const chunks = readChunks(["guard", "provider"], split.outputFiles, split.metafile);
  const files = await toCommonJs(chunks, root, sourceMaps);
  const loader = await compileLoader("loader", hash("sha256", [...files].join("\0")).slice(0, 32));
  return {
    files: new Map([["main.cjs", loader], ...files]),
    sources: Object.keys(split.metafile.inputs)
      .map((input) => resolve(root, input))
      .filter(existsSync),
  };
}
