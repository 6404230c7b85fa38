import { hash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import type { BuildFailure, Metafile } from "esbuild";
import { BuildError } from "./build-error.js";
import { readChunks } from "./chunks.js";
import { toCommonJs } from "./common-js.js";
import { compileLoader } from "./compile-loader.js";
import { toEsModules } from "./es-modules.js";
import { Externals } from "./externals.js";
import type { Files } from "./files.js";
import { placeOf } from "./layout.js";
import { packageName } from "./packages.js";
import { projectOf } from "./project.js";
import type { Need } from "./scan/need.js";
import { scanModules } from "./scan/plugin.js";
import { isUnneeded, readSettings } from "./settings.js";
import { ship } from "./ship/index.js";
import { isScript, type Selection, selectFor } from "./ship/select.js";
import { split } from "./split.js";
import { hostTarget } from "./targets.js";

/** What is loaded only on first use. */
export interface Deferred {
  /** The place of its source or its package, for messages. */
  name: string;
  /** How it is named from the folder of the bundle's ES modules. */
  specifier: string;
  by: "import" | "require";
}

/** A provider with all that it needs. */
export interface Bundle {
  /** `main.cjs`, `provider.cjs` with all that is needed at start, the chunks loaded on first use, and `files/`. */
  files: Files;
  /** The absolute path of every file that was read, and of each folder that ships. */
  sources: string[];
  deferred: Deferred[];
  /** The specifiers that are known to find nothing at run time. */
  absent: string[];
  /** What it may look for at run time and not find. */
  warnings: string[];
}

/** What `bundle` takes. */
export interface BundleOptions {
  /** Adds source maps. They hold absolute paths, so the result is not reproducible. */
  sourceMaps?: boolean;
  /** The platforms that its native addons must serve. By default, this machine's. */
  targets?: readonly string[];
}

/** The source files of which some code is in the bundle. */
function bundledFiles({ outputs }: Metafile, root: string): Set<string> {
  const inputs = Object.values(outputs).flatMap(({ inputs }) => Object.entries(inputs));
  return new Set(inputs.flatMap(([input, { bytesInOutput }]) => (bytesInOutput ? resolve(root, input) : [])));
}

/** Bundles the module that default-exports a plugin, together with the server and every library. */
export async function bundle(entry: string, options: BundleOptions = {}): Promise<Bundle> {
  const { sourceMaps = false, targets = [hostTarget] } = options;
  if (!existsSync(entry)) throw new Error(`Cannot build ${entry}: there is no such file.`);
  const path = realpathSync(entry);
  const { root, version = "0.1.0" } = projectOf(path);
  const settings = readSettings(root);
  const externals = new Externals(settings);
  const needs = new Map<string, Need[]>();
  const scanner = scanModules(root, sourceMaps, needs);
  const { outputFiles, metafile } = await split(path, {
    root,
    version,
    sourceMaps,
    externals,
    scanner,
  }).catch((failure: BuildFailure) => {
    throw failure.errors ? new BuildError(entry, root, failure.errors) : failure;
  });

  const bundled = bundledFiles(metafile, root);
  const imported = externals.imported(metafile);
  const packages = externals.packages(imported);
  const importedNames = [...imported.keys()].map(packageName);
  const selection: Selection = {
    paths: new Set(settings.assets),
    packages,
    loadsByName: [...packages.values()].some(({ name }) => !importedNames.includes(name)),
    warnings: new Set(externals.warnings(bundled)),
  };
  const modules = [...needs.keys()].filter((file) => bundled.has(file)).sort();
  for (const file of modules) selectFor(file, needs.get(file) ?? [], settings, selection);
  const located = modules.filter((file) => needs.get(file)?.some(({ kind }) => kind === "path"));
  const shipment = await ship(selection, located, settings, targets);

  const chunks = readChunks(["guard", "provider"], outputFiles, metafile);
  const shipsCode = packages.size > 0 || [...shipment.files.keys()].some(isScript);
  const commonJs = shipsCode ? undefined : await toCommonJs(chunks, root, sourceMaps);
  const code = commonJs ?? toEsModules(chunks);
  const loader = await compileLoader("loader", hash("sha256", [...code].join("\0")).slice(0, 32));
  const lazy = chunks.flatMap(({ name, eager, source }): Deferred[] => {
    if (eager || !source || isUnneeded(settings, resolve(root, source))) return [];
    const specifier = commonJs ? `../../${name}.cjs` : `./${name}.js`;
    return [{ name: placeOf(root, resolve(root, source)), specifier, by: commonJs ? "require" : "import" }];
  });
  const lazyPackages = [...imported].flatMap(([specifier, by]): Deferred[] => {
    const name = `node_modules/${specifier}`;
    return isUnneeded(settings, resolve(root, name)) ? [] : [{ name, specifier, by }];
  });
  const inputs = Object.keys(metafile.inputs).map((input) => resolve(root, input));
  return {
    files: new Map([["main.cjs", loader], ...code, ...shipment.files]),
    sources: [...inputs, ...shipment.sources, join(root, "package.json")].filter(existsSync),
    deferred: [...lazy, ...lazyPackages],
    absent: [...externals.absent],
    warnings: [...selection.warnings, ...shipment.warnings],
  };
}
