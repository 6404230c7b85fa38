// Installed npm packages: where they are, and what they hold.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { projectOf, readManifest } from "./project.js";

/** An installed package. */
export interface Package {
  /** The name that it is imported by, which an alias makes different from its manifest's. */
  name: string;
  /** Its real path. */
  folder: string;
}

/** The package that a specifier such as `@scope/name/file.js` names, if it names one. */
export function packageName(specifier: string): string | undefined {
  return isBuiltin(specifier) ? undefined : /^(?:@[\w.~-]+\/)?\w[\w.~-]*(?=\/|$)/.exec(specifier)?.[0];
}

/** The package that Node would find from a folder. */
export function findPackage(name: string, from: string): Package | undefined {
  const folder = join(from, "node_modules", name);
  if (existsSync(folder)) return { name, folder: realpathSync(folder) };
  return dirname(from) === from ? undefined : findPackage(name, dirname(from));
}

/** Whether a path is the folder or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** A relative path as packages and messages spell it on every system. */
export function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/");
}

/** The library that a path belongs to, or undefined if it is the project's own. */
export function libraryOf(root: string, path: string): Package | undefined {
  const [, way, name] = /^((?:.*\/)?node_modules\/((?:@[^/]+\/)?[^/]+))/.exec(pathFrom(root, path)) ?? [];
  if (way && name) return { name, folder: join(root, way) };
  if (isWithin(root, path)) return undefined;
  // A linked package, or another of the same workspace.
  const linked = projectOf(join(path, "file"));
  return { name: linked.name ?? "unnamed", folder: linked.name ? linked.root : dirname(path) };
}

/** The file itself, or every file below the folder that is not an installed package's, in a fixed order. */
export function filesAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : [];
  return readdirSync(path, { withFileTypes: true })
    .filter(({ name }) => name !== "node_modules" && name !== ".git")
    .flatMap((entry) => (entry.isFile() ? [join(path, entry.name)] : filesAt(join(path, entry.name))))
    .sort();
}

/** The optional dependencies that are installed and are each for one processor: the package's compiled parts. */
export function platformPackages({ folder }: Package): Package[] {
  return Object.keys(readManifest(folder).optionalDependencies ?? {})
    .flatMap((name) => findPackage(name, folder) ?? [])
    .filter((found) => readManifest(found.folder).cpu);
}
