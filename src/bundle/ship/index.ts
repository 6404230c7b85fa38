// Gathers the `files/` folder of a package: assets, libraries' data, and whole packages.
import { existsSync, readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import type { Files } from "../files.js";
import { filesFolder, placeOf } from "../layout.js";
import { filesAt, libraryOf, type Package, pathFrom } from "../packages.js";
import { readManifest } from "../project.js";
import { isUnneeded, type Settings } from "../settings.js";
import { hostTarget } from "../targets.js";
import { checkAddons, isCompilerLeftover } from "./addons.js";
import { installFor } from "./other-platforms.js";
import { withDependencies } from "./packages.js";
import type { Selection } from "./select.js";

/** The files that ship, by their paths in the package. */
export interface Shipment {
  files: Files;
  /** The absolute paths that they were read from. */
  sources: string[];
  warnings: string[];
}

/** Reads what was selected. `modules` are the bundled files that ask where they lie. */
export async function ship(
  selection: Selection,
  modules: readonly string[],
  settings: Settings,
  targets: readonly string[],
): Promise<Shipment> {
  const { root } = settings;
  const files = new Map<string, string | Uint8Array>();
  const compiled = new Map<string, Map<string, Uint8Array>>();
  const sources = [...selection.paths];

  function add(file: string, place: string, nativeTo: string | false): void {
    if (isUnneeded(settings, file)) return;
    const contents = readFileSync(file);
    files.set(place, contents);
    if (nativeTo) compiled.set(nativeTo, (compiled.get(nativeTo) ?? new Map()).set(place, contents));
  }

  for (const file of [...selection.paths].flatMap(filesAt)) {
    add(file, placeOf(root, file), file.endsWith(".node") && (libraryOf(root, file)?.name ?? "The project"));
    sources.push(file);
  }
  // Node asks the nearest package.json what kind of module a script is.
  if ([...files.keys()].some((place) => place.endsWith(".js")) && !files.has("package.json")) {
    files.set("package.json", JSON.stringify({ type: readManifest(root).type ?? "commonjs" }));
  }

  let scratch: string | undefined;
  async function otherPlatforms(owner: Package): Promise<Package[]> {
    const parts: Package[] = [];
    for (const target of targets.filter((target) => target !== hostTarget)) {
      scratch ??= await mkdtemp(join(tmpdir(), "terrasmith-"));
      parts.push(...(await installFor(target, owner, root, scratch)));
    }
    return parts;
  }
  try {
    const packages = await withDependencies(root, selection.packages, otherPlatforms);
    for (const [place, { name, folder }] of packages) {
      const partOf =
        readManifest(folder).cpu && packages.get(place.replace(/\/node_modules\/(@[^/]+\/)?[^/]+$/, ""));
      const usesGyp = existsSync(join(folder, "binding.gyp"));
      if (usesGyp && !partOf && !compiled.has(name)) compiled.set(name, new Map());
      for (const file of filesAt(folder)) {
        if (usesGyp && isCompilerLeftover(pathFrom(folder, file))) continue;
        add(
          file,
          `${place}/${pathFrom(folder, file)}`,
          partOf ? partOf.name : file.endsWith(".node") && name,
        );
      }
      if (!partOf) sources.push(join(folder, "package.json"));
    }
  } finally {
    if (scratch) await rm(scratch, { recursive: true, force: true });
  }

  // A path such as `${__dirname}/../data` leads nowhere unless the module's folder is there.
  for (const folder of files.size > 0 ? modules.map((file) => posix.dirname(placeOf(root, file))) : []) {
    const isThere = folder === "." || [...files.keys()].some((place) => place.startsWith(`${folder}/`));
    if (!isThere) files.set(`${folder}/.keep`, "");
  }
  return {
    files: new Map([...files].map(([place, contents]) => [`${filesFolder}/${place}`, contents])),
    sources,
    warnings: [...compiled].flatMap(([owner, code]) => checkAddons(owner, code, targets)),
  };
}
