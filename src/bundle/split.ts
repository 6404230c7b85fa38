// The first step of a build: esbuild joins the sources, and splits them at each dynamic import.
import { createRequire } from "node:module";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildFailure, build, type Metafile, type OutputFile, type Plugin } from "esbuild";
import type { Externals } from "./externals.js";
import { virtualModules } from "./virtual-modules.js";

/** A file of the SDK, which runs as TypeScript from src/ and as JavaScript from dist/. */
export function sdkFile(path: string): string {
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

/** What `split` works with. */
export interface SplitOptions {
  root: string;
  /** The provider's, which its requests name. */
  version: string;
  sourceMaps: boolean;
  externals: Externals;
  scanner: Plugin;
}

/** Gives ES modules, which are all that esbuild can split. */
export function split(
  entry: string,
  { root, version, sourceMaps, externals, scanner }: SplitOptions,
): Promise<{ outputFiles: OutputFile[]; metafile: Metafile }> {
  const attempt = (): ReturnType<typeof split> =>
    build({
      entryPoints: { guard: "virtual:guard", provider: "virtual:provider" },
      plugins: [virtualModules(entryPoints(entry), root), sdk, externals.plugin, scanner],
      absWorkingDir: root,
      outdir: root,
      bundle: true,
      splitting: true,
      chunkNames: "chunk-[hash]",
      format: "esm",
      platform: "node",
      target: "node20.19",
      define: { TERRASMITH_PROVIDER_VERSION: JSON.stringify(version) },
      sourcemap: sourceMaps && "inline",
      sourceRoot: `${root}/`,
      minifyWhitespace: true,
      legalComments: "none",
      metafile: true,
      write: false,
      logLevel: "silent",
    });
  // Only a failed build tells what is missing and not inside a `try`.
  return attempt().catch((failure: BuildFailure) => {
    if (failure.errors && externals.tolerate(failure.errors)) return attempt();
    throw failure;
  });
}
