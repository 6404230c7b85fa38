import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Report } from "../../../testing/driver/events.js";
import { refuseChangedDefaults, settingsToPin } from "./defaults.js";
import { lockedProviders, lockName, readText, withoutLocks } from "./lock-file.js";
import type { RehearsalFolder } from "./rehearsal-folder.js";
import type { FileChange } from "./retarget.js";
import { providersIn } from "./state.js";
import { indentedList, type Migration } from "./survey.js";
import type { Job } from "./terraform.js";

/** What a plan would destroy or lose track of. */
export function losses(workspace: string, { planned, drifted }: Report): string[] {
  const fates: Readonly<Record<string, string>> = {
    replace: "would be replaced",
    delete: "would be destroyed",
  };
  return [
    ...Object.entries(planned).map(([address, action]) => [address, fates[action]]),
    // With the wrong account or region, everything looks gone, and an apply would forget it.
    ...Object.entries(drifted).map(([address, action]) => [
      address,
      action === "delete" && "was not found, and would be dropped from the state",
    ]),
  ].flatMap(([address, fate]) => (fate ? `${address} ${fate} (workspace ${workspace})` : []));
}

export function refuseLosses(found: readonly string[]): void {
  if (found.length === 0) return;
  throw new Error(
    `The plan with the new provider is not safe:\n\n${indentedList(found)}\n\nCheck the provider's settings and credentials. If the origin plans the same, apply or revert that change first.`,
  );
}

export function movedWorkspaces({ moves }: Migration): string[] {
  return [...new Set(moves.map(({ workspace }) => workspace))];
}

/** A workspace's state may call for a provider that the configuration no longer does. */
export function needsOtherProviders({ states, moves }: Migration, workspace: string, lock = ""): boolean {
  return states
    .filter((state) => state.workspace === workspace)
    .flatMap(providersIn)
    .filter(
      (address) =>
        !address.startsWith("terraform.io/builtin/") && !moves.some(({ from }) => from === address),
    )
    .some((address) => !lock.includes(`"${address}"`));
}

async function initialize(copy: RehearsalFolder, { replacements }: Migration): Promise<void> {
  try {
    await copy.terraform.init([]);
  } catch (error) {
    const { message } = error as Error;
    const missing = replacements.filter(({ address }) => message.includes(address));
    if (missing.length === 0) throw error;
    const names = missing.map(({ provider }) => provider.name).join(" and ");
    throw new Error(
      `${message}\n\nPut ${names} where the CLI looks, with \`terrasmith install\`, or name the mirror with --plugin-dir.`,
    );
  }
}

/** Migrates the copy and shows its plans. Returns the change that the real lock file needs. */
export async function rehearse(job: Job, copy: RehearsalFolder, migration: Migration): Promise<FileChange> {
  const { modules, changes, states, moves, replacements } = migration;
  const { terraform, overlay } = copy;
  for (const { path, text } of modules.flatMap(({ files }) => files)) await copy.write(path, text);
  for (const { path, after } of changes) await copy.write(path, after);
  await copy.isolate(states);

  const path = join(job.folder, lockName);
  const before = readText(path);
  const isOrigin = (address: string): boolean => replacements.some(({ replaces }) => replaces(address));
  if (before === undefined) await overlay.hide(path);
  else await overlay.write(path, withoutLocks(before, isOrigin));

  const workspaces = movedWorkspaces(migration);
  await initialize(copy, migration);
  copy.checkIsolated();
  const after = readText(overlay.path(path)) ?? "";
  const left = lockedProviders(after).find(isOrigin);
  if (left) {
    throw new Error(
      `A module would still require ${left}, and move its resources back at the next apply. The \`providers\` command shows which. Declare the provider in its required_providers.`,
    );
  }
  // With no state to plan from, this still finds a type or an attribute that the new provider lacks.
  if (workspaces.length === 0) await terraform.output("validate");

  const lost: string[] = [];
  const unpinned: string[] = [];
  for (const state of states.filter(({ workspace }) => workspaces.includes(workspace))) {
    const { workspace, text } = state;
    const [stateFile, planFile] = [join(job.scratch, "pulled"), join(job.scratch, "plan")];
    await writeFile(stateFile, text);
    // Pushed rather than put in place, since OpenTofu may be set to encrypt it.
    await terraform.output("state push", [stateFile], { workspace });
    for (const { from, to } of moves.filter((move) => move.workspace === workspace)) {
      await terraform.replaceProvider(workspace, from, to);
    }
    if (needsOtherProviders(migration, workspace, readText(overlay.path(path)))) {
      await terraform.init([], { workspace });
    }

    const report = await terraform.plan(workspace, [`-out=${planFile}`]);
    const shown = report.empty ? "No changes." : await terraform.output("show", [planFile], { workspace });
    console.log(
      [
        `\nThe plan in workspace ${workspace}:`,
        shown.trim(),
        ...report.warnings.map((text) => `Warning: ${text}`),
      ].join("\n\n"),
    );
    lost.push(...losses(workspace, report));
    // Even an empty plan may hide a change, as in user data whose changes are ignored.
    if (replacements.some(({ origins }) => origins.settingsToPin)) {
      const json = await terraform.output("show", ["-json", planFile], { workspace });
      unpinned.push(...settingsToPin(state, json, replacements));
    }
  }
  refuseChangedDefaults(unpinned, migration.copies.length > 0);
  refuseLosses(lost);
  return { path, before, after };
}
