// The "terrasmith" object of an author's package.json.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { findPackage, isWithin, packageName } from "./packages.js";
import { readManifest } from "./project.js";

/** What a project says of its bundle. Paths are absolute. */
export interface Settings {
  root: string;
  /** Files and folders that ship. */
  assets: string[];
  /** The entries of `assets` that begin with "!": what is never needed, and so neither ships nor draws a warning. */
  unneeded: string[];
  /** Packages that are not bundled. */
  external: string[];
}

function locate(entry: string, root: string): string {
  const path = entry.replaceAll("\\", "/").replace(/^\.\//, "");
  // A workspace may have installed the package above the project, and pnpm links it.
  const [, name = "", rest = ""] = /^node_modules\/((?:@[^/]+\/)?[^/]+)(.*)/.exec(path) ?? [];
  const library = name ? findPackage(name, root) : undefined;
  return library ? resolve(library.folder, `.${rest}`) : resolve(root, path);
}

function assetProblem(entry: string, root: string): string | undefined {
  const path = resolve(root, entry.replaceAll("\\", "/"));
  if (path === root) return "is the whole project. Name the files and folders that the provider reads";
  if (!isWithin(root, path)) return "is outside the project. Move it in, or link to it from inside";
  if (existsSync(locate(entry, root))) return undefined;
  return entry.includes("*") ? "is a pattern. Name files and folders" : "does not exist";
}

/** Reads and checks the settings of the project in a folder. */
export function readSettings(root: string): Settings {
  const refusal = (key: string, problem: string): Error =>
    new Error(`"terrasmith${key}" in ${join(root, "package.json")} ${problem}.`);
  const given = readManifest(root).terrasmith ?? {};
  if (typeof given !== "object" || Array.isArray(given)) throw refusal("", "must be an object");
  const lists = new Map<string, string[]>();
  for (const [key, list] of Object.entries(given)) {
    if (key !== "assets" && key !== "external") {
      throw refusal(`.${key}`, 'is not a setting. There are "assets" and "external"');
    }
    if (!Array.isArray(list) || list.some((entry) => typeof entry !== "string")) {
      throw refusal(`.${key}`, "must be a list of strings");
    }
    lists.set(key, list);
  }

  const external = lists.get("external") ?? [];
  for (const name of external) {
    if (name === "terrasmith") throw refusal(".external", "names terrasmith, which is always bundled");
    if (packageName(name) !== name)
      throw refusal(".external", `has "${name}", which is not a package's name`);
  }
  const entries = lists.get("assets") ?? [];
  const assets = entries.filter((entry) => !entry.startsWith("!"));
  for (const entry of assets) {
    const problem = assetProblem(entry, root);
    if (problem) throw refusal(".assets", `has "${entry}", which ${problem}`);
  }
  return {
    root,
    assets: assets.map((entry) => locate(entry, root)),
    unneeded: entries.filter((entry) => entry.startsWith("!")).map((entry) => locate(entry.slice(1), root)),
    external,
  };
}

/** Whether the longest entry of `assets` that covers a path is one with "!". */
export function isUnneeded({ assets, unneeded }: Settings, path: string): boolean {
  const longest = (entries: string[]): number =>
    Math.max(0, ...entries.filter((entry) => isWithin(entry, path)).map(({ length }) => length));
  return longest(unneeded) > longest(assets);
}
