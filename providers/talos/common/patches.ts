// Patches and configurations as the attributes of a type: each failure names the one that it came from.
import { type Context, isUnknown, messageOf, ProviderError, type Unknown } from "terrasmith";
import { examine } from "./machine-config/check/index.js";
import { parseYaml } from "./machine-config/parse-yaml.js";
import { PatchedConfig, parseConfig } from "./machine-config/patch.js";
import { secretValues } from "./machine-config/secret-values.js";
import type { Style } from "./machine-config/style.js";
import { isList, type Mapping, type Tree } from "./machine-config/tree.js";
import { readPatchFile, UnsuitableFile } from "./patch-file.js";
import { fileNamedBy } from "./patch-path.js";

export interface Patch {
  /** The attribute and the index that it came from. */
  readonly path: readonly [string, number];
  readonly text: string;
  readonly isFile: boolean;
}

/** A patch's file cannot be opened, or not yet. */
export class UnreadablePatch extends ProviderError {}

/** Patches that are given in full. A null one is empty. */
export function inlinePatches(attribute: string, texts: readonly (string | undefined)[] = []): Patch[] {
  return texts.map((text = "", index) => ({ path: [attribute, index], text, isFile: false }));
}

/** Patches with the content of each file that one names. */
export function loadPatches(attribute: string, texts?: readonly (string | undefined)[]): Promise<Patch[]> {
  return Promise.all(inlinePatches(attribute, texts).map(withFileContent));
}

async function withFileContent(patch: Patch): Promise<Patch> {
  const { path } = patch;
  const file = fileNamedBy(patch.text);
  if (!file) return patch;
  try {
    return { path, text: await readPatchFile(file.name), isFile: true };
  } catch (cause) {
    const failure = `Cannot read the file that ${path[0]}[${path[1]}] names`;
    if (cause instanceof UnsuitableFile) throw new ProviderError(`${failure}: ${cause.message}.`, { path });
    if (file.isMarked) throw new UnreadablePatch(`${failure}.`, { path, cause });
    throw new ProviderError(`${path[0]}[${path[1]}] is not a YAML mapping, nor the path of a file.`, {
      path,
      cause,
    });
  }
}

interface PatchOptions extends Partial<Pick<Context, "redact">> {
  /** What the errors call the configuration. */
  readonly target?: string;
  /** Talos's own, unless another is given. */
  readonly style?: Style;
}

/** Applies patches in order. Each one's secrets are redacted first, whether or not they reach the result. */
export function applyPatches(
  config: readonly Mapping[],
  patches: readonly Patch[],
  { redact, target = "the configuration", style }: PatchOptions = {},
): Mapping[] {
  let patched = new PatchedConfig(config, style);
  for (const { path, text } of patches) {
    patched = explained(`Cannot apply ${path[0]}[${path[1]}] to ${target}`, path, () => {
      const trees = parseYaml(text);
      if (redact) redactSecrets(trees, redact);
      return patched.with(trees);
    });
  }
  return patched.result();
}

/** Has the secrets in a configuration masked in every message. */
export function redactSecrets(documents: Tree, redact: Context["redact"]): void {
  for (const secret of new Set(secretValues(documents))) redact(secret);
}

/** Parses the configuration that an attribute holds. */
export function readConfig(attribute: string, text: string): Mapping[] {
  return explained(`${attribute} is not a machine configuration`, [attribute], () => parseConfig(text));
}

interface CheckOptions extends Pick<Context, "warn"> {
  /** What the messages call the configuration. */
  readonly target?: string;
  /** The format that was asked for, if the type takes one. */
  readonly format?: number;
  /** The configuration in the state. A fault that it has too is only a warning, so that it stops no plan. */
  readonly stored?: string;
  /** It may be patched again on its way to a node, so a fault is only a warning. */
  readonly isDraft?: boolean;
  /** A fault that goes away without these documents is only a warning. */
  readonly lenientOn?: (document: Mapping) => boolean;
}

/** For a plan: fails on what a node would refuse in a whole configuration, and warns of what it might. */
export function checkConfig(config: readonly Mapping[], options: CheckOptions): void {
  const { warn, target = "the configuration", format, stored, isDraft, lenientOn } = options;
  const { refusals, doubts } = examine(config, format);
  for (const doubt of doubts) warn(`${doubt}.`);
  if (refusals.length === 0) return;
  if (isDraft) {
    warn(`Unless a later patch mends it, a node would refuse ${target}: ${refusals.join(".\n")}.`);
    return;
  }
  const old = stored === undefined ? [] : examine(parseConfig(stored)).refusals;
  const message = `A node would refuse ${target}: ${refusals.join(".\n")}.`;
  const strict = lenientOn ? examine(config.filter((document) => !lenientOn(document))).refusals : refusals;
  if (strict.some((refusal) => !old.includes(refusal))) throw new ProviderError(message);
  warn(message);
}

type Planned = Unknown | readonly (string | Unknown | undefined)[] | undefined;

/** The patches that a plan knows, with the others empty. Nothing, if a file may be written only by the apply. */
export async function loadKnownPatches(attribute: string, texts: Planned): Promise<Patch[] | undefined> {
  if (isUnknown(texts)) return undefined;
  try {
    return await loadPatches(
      attribute,
      texts?.map((text) => (isUnknown(text) ? undefined : text)),
    );
  } catch (error) {
    if (error instanceof UnreadablePatch) return undefined;
    throw error;
  }
}

/**
 * For a plan that does not know what is to be patched, as the first one of a cluster does not.
 * By itself, a partial configuration still shows a wrong key, type or kind.
 */
export function checkPatchesAlone(patches: readonly Patch[] | undefined, { warn, redact }: Context): void {
  for (const patch of patches ?? []) {
    const { path, text } = patch;
    const [first] = explained(`Cannot read ${path[0]}[${path[1]}]`, path, () => parseYaml(text));
    if (isList(first)) continue;
    for (const doubt of examine(applyPatches([], [patch], { redact })).doubts) warn(`${doubt}.`, { path });
  }
}

function explained<T>(failure: string, path: readonly (string | number)[], attempt: () => T): T {
  try {
    return attempt();
  } catch (error) {
    throw new ProviderError(`${failure}: ${messageOf(error)}.`, { path });
  }
}
