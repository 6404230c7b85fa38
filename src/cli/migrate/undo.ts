// A backend refuses an older state, and one would forget whatever was applied since. So a migration is
// undone by making the same moves in reverse.
import { existsSync } from "node:fs";
import { basename, relative, resolve } from "node:path";
import { Backend } from "./backend.js";
import { lockName, readText, withEarlierLocks } from "./lock-file.js";
import { configFile, readModule, requirements, sourceOf } from "./module.js";
import { type MigrationRecord, recordedChanges, recordedState, replaceFile, saveRecord } from "./record.js";
import type { FileChange } from "./retarget.js";
import { providersIn, type State } from "./state.js";
import { listed, type Move } from "./survey.js";
import type { Job } from "./terraform.js";

function restoredText({ path, before, after }: FileChange, record: MigrationRecord): string | undefined {
  const now = readText(path);
  if (now === after || now === before) return before;
  if (now === undefined || basename(path) !== lockName) return now;
  const types = [...record.addresses, ...record.moves.map(({ from }) => from)].map((address) =>
    basename(address),
  );
  return withEarlierLocks(now, before ?? "", (address) => types.includes(basename(address)));
}

/** A file that was edited or added since is the user's work, and is not overwritten. */
async function refuseEditedFiles(
  folder: string,
  record: MigrationRecord,
  changes: FileChange[],
): Promise<void> {
  const folders = record.modules.map((module) => resolve(folder, module)).filter(existsSync);
  const files = (await Promise.all(folders.map(readModule))).flat();
  const left = files.filter(({ path, text }) => {
    const change = changes.find((change) => change.path === path);
    if (change && (text === change.after || text === change.before)) return false;
    return requirements(configFile(path, text)).some((entry) => record.addresses.includes(sourceOf(entry)));
  });
  if (left.length === 0) return;
  throw new Error(
    `These files require the new provider, and are not as the migration left them:\n\n${listed(left.map(({ path }) => relative(folder, path)))}\n\nPut the origin's source and version back in them, and run this again. The old files are in ${record.path}.`,
  );
}

/** One folder may serve several backends in turn, through `init -reconfigure`. */
function refuseOtherBackend(earlier: readonly State[], states: readonly State[]): void {
  const other = earlier.find(
    ({ lineage, resources }, index) => resources.length > 0 && lineage !== states[index]?.lineage,
  );
  if (!other) return;
  throw new Error(
    `The state of workspace ${other.workspace} is not the one that was migrated. Initialize this folder for that backend again.`,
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
        return (
          record.addresses.includes(provider) &&
          alike.length > 0 &&
          alike.every((old) => old.version < version)
        );
      })
      .map(({ address }) => `${address} (workspace ${workspace})`),
  );
  if (upgraded.length === 0) return;
  throw new Error(
    `An apply has since stored these in a newer format, which the origin cannot read:\n\n${listed(upgraded)}\n\nThe states from before the migration are in ${record.path}.`,
  );
}

/** Each workspace goes back to its own origin. One that is newer than the migration follows the others. */
function reverseMoves({ moves, addresses }: MigrationRecord, state: State): Move[] {
  const { workspace } = state;
  return providersIn(state)
    .filter((provider) => addresses.includes(provider))
    .flatMap((from) => {
      const candidates = moves.filter(({ to }) => to === from);
      const move = candidates.find((move) => move.workspace === workspace) ?? candidates[0];
      return move ? { workspace, from, to: move.from } : [];
    });
}

/** Can be run again after it was cut short, and on a migration that was. */
export async function undo(job: Job, record: MigrationRecord): Promise<void> {
  const changes = recordedChanges(job.folder, record);
  // A migration that failed puts back what it wrote, whatever else the folder holds.
  if (record.status === "done") await refuseEditedFiles(job.folder, record, changes);
  const backend = await Backend.open(job);
  const states = await backend.pullAll();
  const earlier = await Promise.all(states.map(({ workspace }) => recordedState(record, workspace)));
  refuseOtherBackend(earlier, states);
  refuseUpgradedState(record, earlier, states);

  for (const { workspace, from, to } of states.flatMap((state) => reverseMoves(record, state))) {
    await backend.replaceProvider(workspace, from, to);
  }
  for (const change of changes) {
    const text = restoredText(change, record);
    if (text !== readText(change.path)) await replaceFile(change.path, text);
  }
  await saveRecord({ ...record, status: "undone" });
}
