import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

export interface Project {
  root: string;
  name?: string;
  version?: string;
  license?: string;
}

function readManifest(path: string): Omit<Project, "root"> {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (cause) {
    throw new Error(`Cannot read ${path}: ${(cause as Error).message}`);
  }
}

/** The npm package that a file belongs to. A file outside any is a project of its own folder. */
export function projectOf(file: string): Project {
  for (let root = dirname(file); root !== dirname(root); root = dirname(root)) {
    const path = join(root, "package.json");
    if (!existsSync(path)) continue;
    const { name, version, license } = readManifest(path);
    // Libraries put nameless manifests in their subfolders, only to set the module type.
    if (name || version) return { root, name, version, license };
  }
  return { root: dirname(file) };
}
