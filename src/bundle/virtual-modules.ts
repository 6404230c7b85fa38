import type { Plugin } from "esbuild";

/** Lets esbuild import `virtual:NAME` from text held in memory. */
export function virtualModules(modules: Readonly<Record<string, string>>, resolveDir?: string): Plugin {
  return {
    name: "virtual-modules",
    setup(build) {
      build.onResolve({ filter: /^virtual:/ }, ({ path }) => ({
        path: path.slice("virtual:".length),
        namespace: "virtual",
      }));
      build.onLoad({ filter: /^/, namespace: "virtual" }, ({ path }) => ({
        contents: modules[path],
        resolveDir,
      }));
    },
  };
}
