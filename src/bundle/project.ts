import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

export interface Project {
  root: string;
  name?: string;
  version?: string;
  license?: string;
}

/** What a build reads of a package.json. */
export interface Manifest extends Omit<Project, "root"> {
  type?: string;
  cpu?: string[];
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  peerDependenciesMeta?: Record<string, unknown>;
  terrasmith?: unknown;
}

/** The package.json in a folder, which is empty if there is none. */
export function readManifest(folder: string): Manifest {
  const path = join(folder, "package.json");
  if (!existsSync(path)) return {};
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (cause) {
    throw new Error(`Cannot read ${path}: ${(cause as Error).message}`);
  }
}

/** The npm package that a file belongs to. A file outside any is a project of its own folder. */
export function projectOf(file: string): Project {
  for (let root = dirname(file); root !== dirname(root); root = dirname(root)) {
    const { name, version, license, terrasmith } = readManifest(root);
    // Libraries put nameless manifests in their subfolders, only to set the module type.
    if (name || version || terrasmith) return { root, name, version, license };
  }
  return { root: dirname(file) };
}
