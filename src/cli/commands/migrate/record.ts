// The backups of a migration, and the record from which it is undone. They are never deleted.
import { existsSync, realpathSync } from "node:fs";
import { chmod, chown, mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { readText } from "./lock-file.js";
import { requiresAny } from "./module.js";
import { hashOf } from "./module-copies.js";
import type { FileChange } from "./retarget.js";
import { readState, type State } from "./state.js";
import type { Migration, Move } from "./survey.js";

export const backupsName = ".terrasmith-backups";

export interface MigrationRecord {
  /** The folder of its backups. */
  path: string;
  /** It is "started" while the folder may be half way, in either direction. */
  status: "started" | "done" | "undone";
  /** The origin of each replacement, by its address. */
  origins: Record<string, string>;
  moves: Move[];
  /** Paths are relative to the working folder, which may be moved. */
  files: string[];
  modules: string[];
  /** Files that required a replacement already, as after a migration of another backend or folder. */
  earlierFiles: string[];
  /** The hash of each copy of a downloaded module, before its edits. Absent from a record of 0.1.0. */
  copies?: Record<string, string>;
}

/** Replaces a file whole or not at all. A link stays a link, and the file keeps its mode and owner. */
export async function replaceFile(path: string, latin1: string | undefined): Promise<void> {
  if (latin1 === undefined) return rm(path, { force: true });
  const real = existsSync(path) ? realpathSync(path) : path;
  const old = await stat(real).catch(() => undefined);
  const staged = join(dirname(real), `.${basename(real)}.${process.pid}`);
  try {
    await writeFile(staged, latin1, { encoding: "latin1", flush: true, mode: old ? 0o600 : 0o666 });
    if (old) await chmod(staged, old.mode);
    if (old && process.getuid?.() === 0) await chown(staged, old.uid, old.gid);
    await rename(staged, real);
  } finally {
    await rm(staged, { force: true });
  }
}

function writePrivate(path: string, text: string, encoding: BufferEncoding = "utf8"): Promise<void> {
  return writeFile(path, text, { encoding, mode: 0o600, flush: true });
}

const stateBackup = (backups: string, workspace: string): string =>
  join(backups, `${encodeURIComponent(workspace)}.tfstate`);
const fileBackup = (backups: string, index: number, file: string, side: "before" | "after"): string =>
  join(backups, `${index + 1}-${basename(file)}.${side}`);

export async function saveRecord({ path, ...record }: MigrationRecord): Promise<void> {
  await writePrivate(join(path, "record.new"), JSON.stringify(record, undefined, 2));
  await rename(join(path, "record.new"), join(path, "record.json"));
}

export async function backUp(folder: string, migration: Migration): Promise<MigrationRecord> {
  const { changes, states, moves, modules, origins } = migration;
  const path = join(folder, backupsName, new Date().toISOString().replaceAll(":", "-"));
  await mkdir(path, { recursive: true, mode: 0o700 });
  await writePrivate(join(folder, backupsName, ".gitignore"), "*\n");
  for (const { workspace, text } of states) await writePrivate(stateBackup(path, workspace), text);
  for (const [index, change] of changes.entries()) {
    for (const side of ["before", "after"] as const) {
      const text = change[side];
      if (text !== undefined) await writePrivate(fileBackup(path, index, change.path, side), text, "latin1");
    }
  }
  const copies: Record<string, string> = {};
  for (const copy of migration.copies) copies[relative(folder, copy.folder)] = await hashOf(copy.staged);
  const record: MigrationRecord = {
    copies,
    path,
    status: "started",
    origins,
    moves,
    files: changes.map((change) => relative(folder, change.path)),
    modules: modules.flatMap((module) => (module.remote ? [] : relative(folder, module.folder))),
    earlierFiles: modules
      .flatMap(({ files }) => files)
      .filter((file) => requiresAny(file, Object.keys(origins)))
      .map((file) => relative(folder, file.path)),
  };
  await saveRecord(record);
  return record;
}

/** The newest migration that has not been undone. */
export async function lastRecord(folder: string): Promise<MigrationRecord | undefined> {
  const root = join(folder, backupsName);
  for (const name of existsSync(root) ? (await readdir(root)).sort().reverse() : []) {
    const file = join(root, name, "record.json");
    if (!existsSync(file)) continue;
    const record: MigrationRecord = { ...JSON.parse(await readFile(file, "utf8")), path: dirname(file) };
    if (record.status !== "undone") return record;
  }
  return undefined;
}

export function recordedChanges(folder: string, { path, files }: MigrationRecord): FileChange[] {
  return files.map((file, index) => {
    const after = readText(fileBackup(path, index, file, "after"));
    if (after === undefined) throw new Error(`The backup of ${file} is missing from ${path}.`);
    return { path: resolve(folder, file), before: readText(fileBackup(path, index, file, "before")), after };
  });
}

export async function recordedState({ path }: MigrationRecord, workspace: string): Promise<State> {
  const file = stateBackup(path, workspace);
  return readState(workspace, existsSync(file) ? await readFile(file, "utf8") : "");
}
