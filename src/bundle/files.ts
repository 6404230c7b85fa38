import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { filesFolder } from "./layout.js";
import { pathFrom } from "./packages.js";
import { executableTargets } from "./targets.js";

/** The contents of a package by relative path. */
export type Files = ReadonlyMap<string, string | Uint8Array>;

/**
 * The launcher or a standalone executable, and not a release's files, whose version has no "v". Also a program
 * among the files that ship, which is known by its first bytes, since not every system that builds has modes.
 */
export function isExecutable(path: string, contents: string | Uint8Array): boolean {
  if (!path.startsWith(`${filesFolder}/`)) return /^terraform-provider-[^_]+_v\d/.test(path);
  return Buffer.from(contents.slice(0, 2)).toString() === "#!" || executableTargets(contents).length > 0;
}

export async function writeFiles(folder: string, files: Files): Promise<void> {
  for (const [path, contents] of files) {
    const target = join(folder, path);
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, contents, { mode: isExecutable(path, contents) ? 0o755 : 0o644 });
  }
}

export async function readFiles(folder: string): Promise<Files> {
  const files = new Map<string, Uint8Array>();
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (!entry.isDirectory()) files.set(pathFrom(folder, path), await readFile(path));
  }
  return files;
}
