// Sets what the modules need at run time against what ships. A library's data ships unasked; the project's
// own files only if it names them, since they may be anything.
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { placeOf, shippedName } from "../layout.js";
import { filesAt, findPackage, isWithin, libraryOf, type Package, packageName } from "../packages.js";
import type { Need } from "../scan/need.js";
import { isUnneeded, type Settings } from "../settings.js";

/** What ships beside the bundled code. */
export interface Selection {
  /** Files and folders, by their absolute paths. */
  paths: Set<string>;
  /** Whole packages, by their places. */
  packages: Map<string, Package>;
  /** Whether the project ships a package that nothing imports, and so has provided for computed names. */
  loadsByName: boolean;
  warnings: Set<string>;
}

const addTo = (list: "assets" | "external", entry: string): string =>
  `Add "${entry}" to "terrasmith.${list}" in package.json`;

/** Whether a file is code for Node, which may need others in turn. */
export const isScript = (path: string): boolean => /\.[cm]?js$/.test(path);

/** Adds what one module needs to the selection, and a warning for each need that it cannot meet. */
export function selectFor(file: string, needs: Need[], settings: Settings, selection: Selection): void {
  const { root, assets, external } = settings;
  const library = libraryOf(root, file);
  const place = (path: string): string => placeOf(root, path);
  if (isUnneeded(settings, file)) return;

  const shipWhole = (name: string): string =>
    `${addTo("external", name)} to ship it whole, or "!${place(file)}" to "terrasmith.assets" if that code never runs`;

  function ownPath(path: string): string | undefined {
    if (assets.some((asset) => isWithin(asset, path) || isWithin(path, asset))) return undefined;
    if (isWithin(path, file)) {
      return `uses ${path === file ? "its own file" : "a folder of the project"}, and nothing there ships. Add the files that it reads to "terrasmith.assets" in package.json`;
    }
    if (!isWithin(root, path))
      return `reads ${path}, which is outside the project and cannot ship. Move it in`;
    return `reads ${place(path)}, which does not ship. ${addTo("assets", place(path))}`;
  }

  function libraryPath(path: string, { name, folder }: Package): string | undefined {
    if (!existsSync(path) || assets.some((asset) => isWithin(asset, path) || isWithin(path, asset)))
      return undefined;
    const files = isWithin(folder, path) ? filesAt(path) : undefined;
    if (files && !files.some(isScript)) return void selection.paths.add(path);
    // Generated loaders of WebAssembly search for their file in roundabout ways, but do name it.
    const text = readFileSync(file, "utf8");
    const named = files?.filter((found) => found.endsWith(".wasm") && text.includes(basename(found))) ?? [];
    for (const found of named) selection.paths.add(found);
    if (named.length > 0) return undefined;
    return `uses files of its package that the build cannot single out. ${shipWhole(name)}`;
  }

  function path(target: string): string | undefined {
    if (isUnneeded(settings, target)) return undefined;
    if (target.endsWith(".node") && existsSync(target)) return void selection.paths.add(target);
    return library ? libraryPath(target, library) : ownPath(target);
  }

  function module({ target, guarded }: Need): string | undefined {
    const name = packageName(target);
    if (!name) {
      const named = resolve(dirname(file), target);
      const found = [".js", ".json", ".node"].map((ending) => named + ending).find(existsSync);
      return target.startsWith(".") ? path(found ?? named) : undefined;
    }
    if (library && guarded && !external.includes(name)) return undefined;
    const found = findPackage(name, dirname(file));
    if (!found)
      return external.includes(name) ? undefined : `requires "${name}", which is not installed. Install it`;
    const owner = library && shippedName(root, found) !== name ? place(library.folder) : "";
    selection.packages.set(`${owner}node_modules/${name}`, found);
    return undefined;
  }

  function problemWith(need: Need): string | undefined {
    if (need.kind === "path") return path(need.target);
    if (need.kind === "module") return module(need);
    if (need.kind === "computed") {
      if (!library && selection.loadsByName) return undefined;
      const advice = library
        ? shipWhole(library.name)
        : `Write each name out, or add the packages to "terrasmith.external" in package.json`;
      return `loads a module whose name is computed, which the build cannot follow. ${advice}`;
    }
    const meant = [root, dirname(file)].map((folder) => resolve(folder, need.target));
    if (library || !meant.some((found) => !isWithin(found, file) && existsSync(found))) return undefined;
    return `reads ${need.target} from the folder where Terraform runs, not from the project. Use new URL("./${basename(need.target)}", import.meta.url), and add the file to "terrasmith.assets" in package.json`;
  }

  const reported = new Set<string | undefined>([undefined]);
  for (const need of needs) {
    const problem = problemWith(need);
    if (reported.has(problem)) continue;
    reported.add(problem);
    selection.warnings.add(`${place(file)}:${need.line} ${problem}.`);
  }
}
