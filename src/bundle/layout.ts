// Where things lie in a package. All that is not bundled code is below `files/`, laid out like the project,
// and each module is told that it lies there too. So a path from a module to a file holds in both.
import { findPackage, libraryOf, type Package, pathFrom } from "./packages.js";
import { readManifest } from "./project.js";

/** The folder of a package that stands for the project's own. A "place" is a path inside it. */
export const filesFolder = "files";

/** Holds a bundle that stays ES modules. From here Node finds the packages that ship. */
export const modulesFolder = `${filesFolder}/_bundle`;

/** The name by which bundled code reaches a package. A copy that the project itself would not get has its version in it. */
export function shippedName(root: string, { name, folder }: Package): string {
  return findPackage(name, root)?.folder === folder ? name : `${name}@${readManifest(folder).version}`;
}

/** The place of a file. It does not depend on where the project is, or on how its packages were installed. */
export function placeOf(root: string, path: string): string {
  const library = libraryOf(root, path);
  if (!library) return pathFrom(root, path);
  return `node_modules/${shippedName(root, library)}/${pathFrom(library.folder, path)}`;
}

/** A module that exports `$locate`, which gives a module its `import.meta`. `base` is code for the path of `files/`. */
export function locateModule(base: string): string {
  return `export function $locate(place) {
  const [path, urls] = [process.getBuiltinModule("node:path"), process.getBuiltinModule("node:url")];
  const filename = path.join(${base}, place);
  const url = urls.pathToFileURL(filename).href;
  const ownRequire = () => process.getBuiltinModule("node:module").createRequire(filename);
  const resolve = (id) => (/^(\\.{0,2}\\/|\\w+:)/.test(id) ? new URL(id, url) : urls.pathToFileURL(ownRequire().resolve(id))).href;
  return Object.defineProperty({ filename, dirname: path.dirname(filename), url, resolve }, "require", { get: ownRequire });
}`;
}
