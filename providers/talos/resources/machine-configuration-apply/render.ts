import { createHash } from "node:crypto";
import { tidy } from "../../common/machine-config/parse-yaml.js";
import { isSameConfig } from "../../common/machine-config/patch.js";
import { printYaml } from "../../common/machine-config/print-yaml.js";
import { secretValues } from "../../common/machine-config/secrets.js";
import { applyPatches, loadPatches, readConfig } from "../../common/patches.js";

interface Sources {
  readonly machine_configuration_input?: string | undefined;
  readonly machine_configuration_input_wo?: string | undefined;
  readonly config_patches?: readonly (string | undefined)[] | undefined;
}

export interface Rendered {
  readonly text: string;
  readonly hash: string;
  readonly secrets: readonly string[];
}

/** What the node is sent. If that means the same as `previous`, it keeps that spelling, so nothing is planned. */
export async function renderConfiguration(sources: Sources, previous: string | undefined): Promise<Rendered> {
  const attribute =
    sources.machine_configuration_input_wo === undefined
      ? "machine_configuration_input"
      : "machine_configuration_input_wo";
  const input = sources[attribute] ?? "";
  const patches = await loadPatches("config_patches", sources.config_patches);
  const documents = applyPatches(readConfig(attribute, input), patches);

  const fresh = patches.length > 0 ? printYaml(documents) : tidy(input);
  const text = previous !== undefined && isSameConfig(previous, fresh) ? previous : fresh;
  return { text, hash: createHash("sha256").update(text).digest("hex"), secrets: secretValues(documents) };
}
