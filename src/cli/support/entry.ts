import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { type BuiltProvider, buildProvider } from "../../bundle/build-provider.js";
import { bundledNames, bundledProvider } from "./bundled.js";

export const entryHelp = "the file that default-exports the plugin (default: src/index.ts or index.ts)";

/** The entry file that the user named, or the one in the folder that they named or are in. */
export function findEntry(path = "."): string {
  if (!existsSync(path)) throw new Error(`There is no file or folder ${path}.`);
  if (!statSync(path).isDirectory()) return path;
  const entry = [join(path, "src", "index.ts"), join(path, "index.ts")].find(existsSync);
  if (entry) return entry;
  const place = path === "." ? "this folder" : path;
  throw new Error(`There is no src/index.ts or index.ts in ${place}. Name the provider's entry file.`);
}

/** A bare word is one of the providers that ship with Terrasmith; a path is built on the way. */
export async function loadProvider(
  nameOrEntry?: string,
  targets?: readonly string[],
): Promise<BuiltProvider> {
  if (!nameOrEntry || !/^[\w-]+$/.test(nameOrEntry)) return buildProvider(findEntry(nameOrEntry), targets);
  if (existsSync(nameOrEntry) && !bundledNames().includes(nameOrEntry.toLowerCase())) {
    throw new Error(`There is no bundled provider "${nameOrEntry}". For the folder, write ./${nameOrEntry}.`);
  }
  return bundledProvider(nameOrEntry);
}
