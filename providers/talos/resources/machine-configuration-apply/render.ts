import { createHash } from "node:crypto";
import type { Context } from "terrasmith";
import { tidy } from "../../common/machine-config/parse-yaml.js";
import { isSameConfig } from "../../common/machine-config/patch.js";
import { plainStyle, printPlain } from "../../common/machine-config/plain-style/index.js";
import { printYaml } from "../../common/machine-config/print-yaml.js";
import type { Mapping } from "../../common/machine-config/tree.js";
import { applyPatches, checkConfig, loadPatches, readConfig, redactSecrets } from "../../common/patches.js";
import { keptConfiguration, type Previous, type Sources } from "./sources.js";

export interface Rendered {
  readonly text: string;
  readonly hash: string;
  readonly documents: readonly Mapping[];
  /** Whether it is what was sent last time. */
  readonly isStored: boolean;
  /** For a plan: fails on what the node would refuse, unless the node has this configuration already. */
  check(): void;
}

const hashOf = (text: string): string => createHash("sha256").update(text).digest("hex");

/**
 * What the node is sent, with its secrets redacted. The stored text stays while its sources do, or while it
 * means the same, so that a provider that patches or spells otherwise plans nothing.
 */
export async function renderConfiguration(
  sources: Sources,
  previous: Previous | undefined,
  { warn, redact }: Context,
): Promise<Rendered> {
  const attribute =
    sources.machine_configuration_input_wo === undefined
      ? "machine_configuration_input"
      : "machine_configuration_input_wo";
  const input = sources[attribute] ?? "";
  const stored = previous?.machine_configuration;
  const patches = await loadPatches("config_patches", sources.config_patches);
  const kept = keptConfiguration(sources, previous);
  const documents =
    kept !== undefined
      ? readConfig("machine_configuration", kept)
      : applyPatches(readConfig(attribute, input), patches, { redact });
  redactSecrets(documents, redact);

  /** Write-only input leaves only a hash, which may be of the spelling of siderolabs/talos or release 0.1.0. */
  function asApplied(): string | undefined {
    const applied = previous?.machine_configuration_hash;
    if (applied === undefined || stored !== undefined) return undefined;
    const ifApplied = (text: string): string | undefined => (hashOf(text) === applied ? text : undefined);
    if (patches.length === 0) return ifApplied(input);
    return (
      ifApplied(printYaml(documents, { lossy: true })) ??
      ifApplied(printPlain(applyPatches(readConfig(attribute, input), patches, { style: plainStyle })))
    );
  }

  const fresh = kept ?? asApplied() ?? (patches.length > 0 ? printYaml(documents) : tidy(input));
  const text = stored !== undefined && isSameConfig(stored, fresh) ? stored : fresh;
  const hash = hashOf(text);
  const isStored = text === stored || hash === previous?.machine_configuration_hash;
  function check(): void {
    if (!isStored) checkConfig(documents, { warn, stored });
  }
  return { text, hash, documents, isStored, check };
}
