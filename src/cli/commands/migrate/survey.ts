// Works out what a migration would change, and refuses one that cannot succeed.
import { readDefinition } from "../../support/definition.js";
import type { Module } from "./copy.js";
import { sourcesUsed } from "./module.js";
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
  modules: Module[];
  states: State[];
  changes: FileChange[];
  moves: Move[];
}

export function listed(lines: readonly string[]): string {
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
    `${replacement.address} lacks the types of these:\n\n${listed(missing)}\n\nMove them to a configuration of their own that keeps the origin, or take them out of the state with \`removed\` blocks.`,
  );
}

function refuseRemoteModules(modules: readonly Module[], { provider, replaces }: Replacement): void {
  const remote = modules.flatMap(({ files, remote }) =>
    remote && sourcesUsed(files).some(replaces) ? remote : [],
  );
  if (remote.length === 0) return;
  // A source may have a password in it.
  const sources = listed(remote).replace(/\/\/[^/@\s]+@/g, "//");
  throw new Error(
    `These downloaded modules require the origin of ${provider.name}, and would move their resources back to it at the next apply:\n\n${sources}\n\nChange them where they come from, or leave this folder as it is and install the provider under the origin's address: terrasmith install ${provider.name} --dir MIRROR --as ADDRESS@VERSION`,
  );
}

/** Undefined if the folder uses a replacement already, and no origin. */
export async function survey(
  modules: Module[],
  states: State[],
  candidates: readonly Replacement[],
): Promise<Migration | undefined> {
  const find = (source: string): Replacement | undefined =>
    candidates.find(({ replaces }) => replaces(source));
  const changes = modules.flatMap(({ folder, files, remote }) =>
    remote ? [] : retarget(folder, files, find),
  );
  const moves = states.flatMap((state) => candidates.flatMap((candidate) => movesOf(state, candidate)));
  for (const candidate of candidates) refuseRemoteModules(modules, candidate);

  const used = [...states.flatMap(providersIn), ...modules.flatMap(({ files }) => sourcesUsed(files))];
  const replacements = candidates.filter(({ replaces }) => used.some(replaces));
  const origins = Object.fromEntries(
    replacements.map(({ address, replaces }) => [address, used.find(replaces) ?? ""]),
  );
  for (const replacement of replacements) await refuseMissingTypes(states, replacement);
  if (replacements.length > 0) return { replacements, origins, modules, states, changes, moves };

  if (candidates.some(({ address }) => used.includes(address))) return undefined;
  const found = used.length > 0 ? `It uses:\n\n${listed(used)}\n\n` : "";
  throw new Error(
    `This folder uses no provider that can be replaced. ${found}If the origin goes by another address here, name that with --from.`,
  );
}
