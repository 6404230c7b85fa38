import { readFile } from "node:fs/promises";
import { messageOf, ProviderError } from "terrasmith";
import { parseYaml } from "./machine-config/parse-yaml.js";
import { Draft, parseConfig } from "./machine-config/patch.js";
import type { Mapping } from "./machine-config/tree.js";

export interface Patch {
  /** The attribute and the index that it came from. */
  readonly path: readonly [string, number];
  readonly text: string;
  readonly isFile: boolean;
}

export class UnreadablePatch extends ProviderError {}

export function inlinePatches(attribute: string, texts: readonly (string | undefined)[] = []): Patch[] {
  return texts.map((text = "", index) => ({ path: [attribute, index], text, isFile: false }));
}

/** As in talosctl, `@path` stands for the content of that file. */
export function loadPatches(attribute: string, texts?: readonly (string | undefined)[]): Promise<Patch[]> {
  return Promise.all(
    inlinePatches(attribute, texts).map(async (patch) => {
      const { path, text } = patch;
      if (!text.trimStart().startsWith("@")) return patch;
      const file = `the file that ${attribute}[${path[1]}] names`;
      const bytes = await readFile(text.trim().slice(1)).catch((cause: unknown) => {
        throw new UnreadablePatch(`Cannot read ${file}.`, { path, cause });
      });
      const decode = (): string => new TextDecoder("utf-8", { fatal: true }).decode(bytes);
      return { path, text: explained(`Cannot read ${file}`, path, decode), isFile: true };
    }),
  );
}

export function applyPatches(
  config: readonly Mapping[],
  patches: readonly Patch[],
  target = "the configuration",
): Mapping[] {
  return patches
    .reduce(
      (draft, { path, text }) =>
        explained(`Cannot apply ${path[0]}[${path[1]}] to ${target}`, path, () =>
          draft.patched(parseYaml(text)),
        ),
      new Draft(config),
    )
    .result();
}

export function readConfig(attribute: string, text: string): Mapping[] {
  return explained(`${attribute} is not a machine configuration`, [attribute], () => parseConfig(text));
}

function explained<T>(failure: string, path: readonly (string | number)[], attempt: () => T): T {
  try {
    return attempt();
  } catch (error) {
    throw new ProviderError(`${failure}: ${messageOf(error)}.`, { path });
  }
}
