// The secrets of a new cluster are unknown at plan, so Terraform leaves its configurations to the apply.
// This finds a wrong patch before then, from whatever is known.
import { type Context, type Draft, isUnknown } from "terrasmith";
import { applyPatches, checkConfig, loadPatches, type Patch, UnreadablePatch } from "../../patches.js";
import { parseFormat } from "../format.js";
import { parseYaml } from "../parse-yaml.js";
import { PLACEHOLDER_SECRETS } from "../secrets.js";
import { isList, type Mapping, spelling } from "../tree.js";
import { DEFAULT_KUBERNETES_VERSION, DEFAULT_TALOS_VERSION } from "./defaults.js";
import { generateConfig } from "./index.js";
import { clusterOptions } from "./render.js";
import type { configurationSchema } from "./schema.js";

export async function tryPatches(
  config: Draft<typeof configurationSchema>,
  { warn, redact }: Context,
): Promise<void> {
  const { talos_version = DEFAULT_TALOS_VERSION, machine_type, config_patches = [] } = config;
  if (isUnknown(config_patches)) return;
  const texts = config_patches.map((text) => (isUnknown(text) ? undefined : text));
  const patches = await loadPatches("config_patches", texts).catch((error: unknown) => {
    // Another resource may write the file during the apply.
    if (!(error instanceof UnreadablePatch)) throw error;
  });
  if (!patches) return;

  const format = isUnknown(talos_version) ? undefined : parseFormat(talos_version);
  if (format === undefined || isUnknown(machine_type) || config_patches.some(isUnknown)) {
    // By itself, a partial configuration still shows a wrong key or type.
    for (const patch of patches) if (!isOperations(patch)) applyPatches([], [patch], { redact });
    return;
  }
  const { kubernetes_version = DEFAULT_KUBERNETES_VERSION } = config;
  const kubernetes = isUnknown(kubernetes_version) ? "unknown" : kubernetes_version;
  const options = clusterOptions("cluster", "https://cluster:6443", format, kubernetes);
  const patched = applyPatches(generateConfig(machine_type, options, PLACEHOLDER_SECRETS), patches, {
    redact,
  });
  checkConfig(patched, { warn, format, lenientOn: isKubernetesDocument });
}

function isOperations({ text }: Patch): boolean {
  try {
    return isList(parseYaml(text)[0]);
  } catch {
    // Applying it gives the error, with the patch's name.
    return false;
  }
}

/**
 * The previews of 1.14 moved Kubernetes into documents a few at a time, and published modules mix both forms.
 * They go on writing their text here, and the resource that would send it to a node refuses it.
 */
const isKubernetesDocument = ({ kind }: Mapping): boolean => /^Kube(?!Span)/.test(spelling(kind) ?? "");
