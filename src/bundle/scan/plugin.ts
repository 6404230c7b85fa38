// Reads each module on its way into the bundle: notes what it needs at run time, and tells it where it lies.
import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { type BuildOptions, build, type OnLoadResult, type Plugin } from "esbuild";
import { placeOf } from "../layout.js";
import { libraryOf } from "../packages.js";
import type { Need } from "./need.js";
import { findNeeds, readers } from "./needs.js";

// Few modules match these, and the rest are never parsed.
const asksWhere = /\b(__dirname|__filename|import\.meta|require\.resolve)\b/;
const loadsByName =
  /\bcreateRequire\b|\b(require|import)\s*\((?!\s*("[^"]*"|'[^']*')\s*\))|[(=,]\s*require\s*[,;)]/;
const readsFiles = new RegExp(`\\b${readers}\\(`);

/** In the UMD that TypeScript writes, a parameter hides each `require` from esbuild. */
function unwrapUmd(text: string): string {
  const factory = /\}\)\(function \(require, exports\) \{/;
  if (!factory.test(text) || !text.includes("factory(require, exports)")) return text;
  return text
    .replace("factory(require, exports)", "factory(void 0 , exports)")
    .replace(factory, "})(function (_unused, exports) {");
}

/** Compiles one file alone, under its own tsconfig.json. Gives the code and, if one is asked for, the map. */
async function compile(file: string, options: BuildOptions): Promise<{ code: string; map: string }> {
  const { outputFiles = [] } = await build({
    entryPoints: [file],
    outfile: `${file}.js`,
    target: "node20.19",
    platform: "node",
    write: false,
    logLevel: "silent",
    ...options,
  });
  const textOf = (ending: string): string =>
    outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? "";
  return { code: textOf(".js"), map: textOf(".map") };
}

async function needsOf(file: string, text: string): Promise<Need[]> {
  if (/\.[cm]?js$/.test(file)) return findNeeds(text, file);
  const { code, map } = await compile(file, { sourcemap: "external" });
  const origins = new SourceMap(JSON.parse(map));
  return findNeeds(code, file).map((need) => {
    const origin = origins.findEntry(need.line - 1, need.column);
    return { ...need, line: "originalLine" in origin ? origin.originalLine + 1 : need.line };
  });
}

const locations = {
  "import.meta": "$here",
  __dirname: "$here.dirname",
  __filename: "$here.filename",
  "require.resolve": "$here.require.resolve",
};

/** The plugin fills `needs`, by the module's path. */
export function scanModules(root: string, sourceMaps: boolean, needs: Map<string, Need[]>): Plugin {
  const here = (file: string): string =>
    `var $here = /* @__PURE__ */ $locate(${JSON.stringify(placeOf(root, file))});`;

  async function load(file: string): Promise<OnLoadResult | undefined> {
    const original = readFileSync(file, "utf8");
    const text = unwrapUmd(original);
    const isLocated = asksWhere.test(text);
    if (isLocated || loadsByName.test(text) || (readsFiles.test(text) && !libraryOf(root, file))) {
      // esbuild is about to report the syntax error, and in better words.
      needs.set(file, await needsOf(file, text).catch(() => []));
    }
    if (!isLocated) return text === original ? undefined : { contents: text, loader: "default" };
    const source: Plugin = {
      name: "source",
      setup: (build) => build.onLoad({ filter: /^/ }, () => ({ contents: text, loader: "default" })),
    };
    const options = { plugins: [source], define: locations, banner: { js: here(file) } };
    return compile(file, { ...options, sourcemap: sourceMaps && "inline" }).then(
      ({ code }) => ({ contents: code, loader: "js" }),
      () => undefined,
    );
  }

  return {
    name: "scan-modules",
    setup(build) {
      build.onLoad({ filter: /\.[cm]?[jt]sx?$/, namespace: "file" }, ({ path }) => load(path));
      build.onLoad({ filter: /\.node$/, namespace: "file" }, ({ path }) => {
        needs.set(path, [{ kind: "path", target: path, guarded: false, line: 1, column: 0 }]);
        return { contents: `${here(path)} module.exports = $here.require($here.filename);` };
      });
    },
  };
}
