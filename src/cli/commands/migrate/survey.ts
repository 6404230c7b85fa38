// Works out what a migration would change, and refuses one that cannot succeed.
import { readDefinition } from "../../support/definition.js";
import { sourcesUsed } from "./module.js";
import type { ModuleCopies, ModuleCopy } from "./module-copies.js";
import type { Module } from "./rehearsal-folder.js";
import type { Replacement } from "./replacements.js";
import { type FileChange, retarget } from "./retarget.js";
import { providersIn, type State } from "./state.js";

export interface Move {
  workspace: string;
  from: string;
  to: string;
}

export interface Migration {
  /** Those that the folder has a use for. */
  replacements: Replacement[];
  /** The origin of each of them, by its address. */
  origins: Record<string, string>;
  /** One for each folder. */
  modules: Module[];
  copies: ModuleCopy[];
  states: State[];
  changes: FileChange[];
  moves: Move[];
}

/** The changes to files that are in the real folder now, as opposed to the copies of modules. */
export function ownChanges({ changes, copies }: Pick<Migration, "changes" | "copies">): FileChange[] {
  return changes.filter(({ path }) => !copies.some(({ folder }) => path.startsWith(`${folder}/`)));
}

export function indentedList(lines: readonly string[]): string {
  return [...new Set(lines)].map((line) => `  ${line}`).join("\n");
}

function movesOf(state: State, { address, replaces }: Replacement): Move[] {
  const { workspace } = state;
  const found = providersIn(state).filter((provider) => provider === address || replaces(provider));
  if (found.length > 1) {
    throw new Error(
      `The state of workspace ${workspace} names ${found.join(" and ")}. Merging them could not be undone, so do that first, with \`state replace-provider\`.`,
    );
  }
  return found.filter(replaces).map((from) => ({ workspace, from, to: address }));
}

async function refuseMissingTypes(states: readonly State[], replacement: Replacement): Promise<void> {
  const { members } = await readDefinition(replacement.provider.files);
  const missing = states.flatMap(({ workspace, resources }) =>
    resources
      .filter(({ provider, mode, type }) => {
        const wanted = mode === "data" ? "dataSource" : "resource";
        return (
          replacement.replaces(provider) &&
          !members.some(({ kind, name }) => kind === wanted && name === type)
        );
      })
      .map(({ address }) => `${address} (workspace ${workspace})`),
  );
  if (missing.length === 0) return;
  throw new Error(
    `${replacement.address} lacks the types of these:\n\n${indentedList(missing)}\n\nMove them to a configuration of their own that keeps the origin, or take them out of the state with \`removed\` blocks.`,
  );
}

/** Only a test's `run` block can call such a module, since any other has been copied. */
function refuseRemoteModules(modules: readonly Module[], { provider, replaces }: Replacement): void {
  const keys = modules.flatMap(({ key, files, remote }) =>
    remote && sourcesUsed(files).some(replaces) ? key : [],
  );
  if (keys.length === 0) return;
  throw new Error(
    `These downloaded modules require the origin of ${provider.name}, and cannot be copied:\n\n${indentedList(keys)}\n\nGive them a local source.`,
  );
}

/** A file may need both a call and a requirement changed. The second change starts from the first. */
function combined(calls: readonly FileChange[], requirements: readonly FileChange[]): FileChange[] {
  const changes = new Map(calls.map((change) => [change.path, change]));
  for (const change of requirements) {
    changes.set(change.path, { ...change, before: changes.get(change.path)?.before ?? change.before });
  }
  return [...changes.values()];
}

/** Undefined if the folder uses a replacement already, and no origin. */
export async function survey(
  called: readonly Module[],
  { copies, calls }: ModuleCopies,
  states: State[],
  candidates: readonly Replacement[],
): Promise<Migration | undefined> {
  const find = (source: string): Replacement | undefined =>
    candidates.find(({ replaces }) => replaces(source));
  const modules = [...new Map(called.map((module) => [module.folder, module])).values()];
  const changes = combined(
    calls,
    modules.flatMap(({ folder, files, remote }) => (remote ? [] : retarget(folder, files, find))),
  );
  const moves = states.flatMap((state) => candidates.flatMap((candidate) => movesOf(state, candidate)));
  for (const candidate of candidates) refuseRemoteModules(modules, candidate);

  const used = [...states.flatMap(providersIn), ...modules.flatMap(({ files }) => sourcesUsed(files))];
  const replacements = candidates.filter(({ replaces }) => used.some(replaces));
  const origins = Object.fromEntries(
    replacements.map(({ address, replaces }) => [address, used.find(replaces) ?? ""]),
  );
  for (const replacement of replacements) await refuseMissingTypes(states, replacement);
  if (replacements.length > 0) return { replacements, origins, modules, copies, states, changes, moves };

  if (candidates.some(({ address }) => used.includes(address))) return undefined;
  const found = used.length > 0 ? `It uses:\n\n${indentedList(used)}\n\n` : "";
  throw new Error(
    `This folder uses no provider that can be replaced. ${found}If the origin goes by another address here, name that with --from.`,
  );
}
