import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Backend } from "./backend.js";
import { lockName, readText } from "./lock-file.js";
import { placeCopy } from "./module-copies.js";
import { backUp, type MigrationRecord, replaceFile, saveRecord } from "./record.js";
import { losses, movedWorkspaces, needsOtherProviders, refuseLosses } from "./rehearse.js";
import type { State } from "./state.js";
import { type Migration, ownChanges } from "./survey.js";
import { type Job, Terraform } from "./terraform.js";
import { undo } from "./undo.js";

function isUnchanged(old: State, now: State): boolean {
  return isDeepStrictEqual({ ...old, text: "" }, { ...now, text: "" });
}

/** A rehearsal can take minutes, and says nothing of what was changed meanwhile. */
async function refuseIfStale(job: Job, backend: Backend, migration: Migration): Promise<void> {
  const { states } = migration;
  const now = await backend.pullAll();
  const [stale] = [
    ...ownChanges(migration)
      .filter(({ path, before }) => readText(path) !== before)
      .map(({ path }) => relative(job.folder, path)),
    ...now
      .filter((state) => state.resources.length > 0 && !states.some((old) => isUnchanged(old, state)))
      .map(({ workspace }) => `The state of workspace ${workspace}`),
  ];
  if (stale) {
    throw new Error(`${stale} changed during the rehearsal. Run it again when no one else is at work.`);
  }
}

async function changeFilesAndStates(job: Job, backend: Backend, migration: Migration): Promise<void> {
  for (const copy of migration.copies) await placeCopy(copy, copy.folder);
  for (const { path, after } of migration.changes) await replaceFile(path, after);
  for (const { workspace, from, to } of migration.moves) await backend.replaceProvider(workspace, from, to);

  const terraform = new Terraform(job);
  const config = job.backendConfig.map((setting) => `-backend-config=${setting}`);
  const workspaces = movedWorkspaces(migration);
  await terraform.init(config, { workspace: workspaces[0] });
  for (const workspace of workspaces) {
    if (needsOtherProviders(migration, workspace, readText(join(job.folder, lockName)))) {
      await terraform.init(config, { workspace });
    }
    refuseLosses(losses(workspace, await terraform.plan(workspace)));
  }
}

/** Migrates the real folder and state. If any step fails, those before it are reversed. */
export async function apply(job: Job, backend: Backend, migration: Migration): Promise<MigrationRecord> {
  await refuseIfStale(job, backend, migration);
  const record = await backUp(job.folder, migration);
  try {
    await changeFilesAndStates(job, backend, migration);
  } catch (error) {
    // After Ctrl-C too, the way back is walked to its end.
    const outcome = await undo({ ...job, signal: new AbortController().signal }, record).then(
      () => "The migration was reversed, so the configuration and the state are as they were.",
      ({ message }: Error) =>
        `Reversing the migration failed as well: ${message}\n\nOnce that is mended, run \`terrasmith migrate --undo\`. The backups are in ${record.path}.`,
    );
    throw new Error(`${(error as Error).message}\n\n${outcome}`);
  }
  await saveRecord({ ...record, status: "done" });
  return record;
}
