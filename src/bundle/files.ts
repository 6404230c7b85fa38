import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";

/** The contents of a package by relative path. */
export type Files = ReadonlyMap<string, string | Uint8Array>;

/** The launcher or a standalone executable, and not a release's files, whose version has no "v". */
export function isExecutable(path: string): boolean {
  return /^terraform-provider-[^_]+_v\d/.test(path);
}

export async function writeFiles(folder: string, files: Files): Promise<void> {
  for (const [path, contents] of files) {
    const target = join(folder, path);
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, contents, { mode: isExecutable(path) ? 0o755 : 0o644 });
  }
}

export async function readFiles(folder: string): Promise<Files> {
  const files = new Map<string, Uint8Array>();
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (!entry.isDirectory()) files.set(relative(folder, path), await readFile(path));
  }
  return files;
}
