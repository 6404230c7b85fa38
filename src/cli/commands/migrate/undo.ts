// A backend refuses an older state, and one would forget whatever was applied since. So a migration is
// undone by making the same moves in reverse.
import { existsSync } from "node:fs";
import { basename, relative, resolve } from "node:path";
import { Backend } from "./backend.js";
import { stateForOrigin } from "./hand-back.js";
import { lockName, readText, withEarlierLocks } from "./lock-file.js";
import { type ConfigFile, readModule, requiresAny } from "./module.js";
import { removeCopies } from "./module-copies.js";
import { type MigrationRecord, recordedChanges, recordedState, replaceFile, saveRecord } from "./record.js";
import type { FileChange } from "./retarget.js";
import { providersIn, type State } from "./state.js";
import { indentedList, type Move } from "./survey.js";
import type { Job } from "./terraform.js";

function restoredText({ path, before, after }: FileChange, record: MigrationRecord): string | undefined {
  const now = readText(path);
  if (now === after || now === before) return before;
  if (now === undefined || basename(path) !== lockName) return now;
  const types = Object.entries(record.origins)
    .flat()
    .map((address) => basename(address).toLowerCase());
  return withEarlierLocks(now, before ?? "", (address) => types.includes(basename(address)));
}

async function localFiles(folder: string, record: MigrationRecord): Promise<ConfigFile[]> {
  const folders = record.modules.map((module) => resolve(folder, module)).filter(existsSync);
  return (await Promise.all(folders.map(readModule))).flat();
}

async function filesRequiringReplacement(folder: string, record: MigrationRecord): Promise<ConfigFile[]> {
  return (await localFiles(folder, record)).filter((file) => requiresAny(file, Object.keys(record.origins)));
}

/** A file that was edited or added since is the user's work, and is not overwritten. */
async function refuseEditedFiles(
  folder: string,
  record: MigrationRecord,
  changes: FileChange[],
): Promise<void> {
  const left = (await filesRequiringReplacement(folder, record)).filter(({ path, text }) => {
    const change = changes.find((change) => change.path === path);
    if (!change) return !record.earlierFiles.includes(relative(folder, path));
    return text !== change.after && text !== change.before;
  });
  if (left.length === 0) return;
  throw new Error(
    `These files require the new provider, and are not as the migration left them:\n\n${indentedList(left.map(({ path }) => relative(folder, path)))}\n\nPut the origin's source and version back in them, and run this again. The old files are in ${record.path}.`,
  );
}

/** One folder may serve several backends in turn, through `init -reconfigure`. */
function refuseOtherBackend(
  record: MigrationRecord,
  earlier: readonly State[],
  states: readonly State[],
): void {
  const other = earlier.find(
    ({ lineage, resources }, index) => resources.length > 0 && lineage !== states[index]?.lineage,
  );
  if (!other) return;
  throw new Error(
    `The state of workspace ${other.workspace} is not the one that was migrated. Initialize this folder for that backend again. The states from before the migration are in ${record.path}.`,
  );
}

function refuseUpgradedState(
  record: MigrationRecord,
  earlier: readonly State[],
  states: readonly State[],
): void {
  const known = earlier.flatMap(({ resources }) => resources);
  const upgraded = states.flatMap(({ workspace, resources }) =>
    resources
      .filter(({ provider, type, mode, version }) => {
        const alike = known.filter((old) => old.type === type && old.mode === mode);
        return provider in record.origins && alike.length > 0 && alike.every((old) => old.version < version);
      })
      .map(({ address }) => `${address} (workspace ${workspace})`),
  );
  if (upgraded.length === 0) return;
  throw new Error(
    `An apply has since stored these in a newer format, which the origin cannot read:\n\n${indentedList(upgraded)}\n\nThe states from before the migration are in ${record.path}.`,
  );
}

/** Each workspace goes back to its own origin, and keeps a replacement that it had before. */
function reverseMoves({ moves, origins }: MigrationRecord, state: State, earlier: readonly State[]): Move[] {
  const { workspace } = state;
  const kept = earlier.filter((old) => old.workspace === workspace).flatMap(providersIn);
  return providersIn(state).flatMap((from) => {
    const to = moves.find((move) => move.workspace === workspace && move.to === from)?.from ?? origins[from];
    return to && !kept.includes(from) ? { workspace, from, to } : [];
  });
}

/**
 * Can be run again after it was cut short, and on a migration that was. Returns the files that require a
 * replacement still, as they did before the migration.
 */
export async function undo(job: Job, record: MigrationRecord): Promise<string[]> {
  const changes = recordedChanges(job.folder, record);
  await refuseEditedFiles(job.folder, record, changes);
  const backend = await Backend.open(job);
  const states = await backend.pullAll();
  const earlier = await Promise.all(states.map(({ workspace }) => recordedState(record, workspace)));
  refuseOtherBackend(record, earlier, states);
  refuseUpgradedState(record, earlier, states);

  await saveRecord({ ...record, status: "started" });
  const files = await localFiles(job.folder, record);
  for (const { workspace, from, to } of states.flatMap((state) => reverseMoves(record, state, earlier))) {
    const backup = earlier.find((old) => old.workspace === workspace);
    const next = stateForOrigin(await backend.pull(workspace), from, { files, backup });
    if (next) await backend.push(workspace, next);
    await backend.replaceProvider(workspace, from, to);
  }
  for (const change of changes) {
    const text = restoredText(change, record);
    if (text !== readText(change.path)) await replaceFile(change.path, text);
  }
  await removeCopies(job.folder, record.copies ?? {}, await localFiles(job.folder, record));
  await saveRecord({ ...record, status: "undone" });
  return (await filesRequiringReplacement(job.folder, record)).map(({ path }) => relative(job.folder, path));
}
