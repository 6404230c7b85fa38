// The secrets of a new cluster are unknown at plan, so Terraform leaves its configurations to the apply.
// This finds a wrong patch before then, from whatever is known.
import { type Context, type Draft, isUnknown } from "terrasmith";
import { applyPatches, checkConfig, checkPatchesAlone, loadKnownPatches } from "../../patches.js";
import { parseFormat } from "../format.js";
import { PLACEHOLDER_SECRETS } from "../secrets.js";
import { type Mapping, spelling } from "../tree.js";
import { DEFAULT_KUBERNETES_VERSION, DEFAULT_TALOS_VERSION } from "./defaults.js";
import { generateConfig } from "./index.js";
import { clusterOptions } from "./render.js";
import type { configurationSchema } from "./schema.js";

export async function tryPatches(config: Draft<typeof configurationSchema>, context: Context): Promise<void> {
  const { warn, redact } = context;
  const { talos_version = DEFAULT_TALOS_VERSION, machine_type, config_patches = [] } = config;
  const patches = await loadKnownPatches("config_patches", config_patches);
  if (!patches || isUnknown(config_patches)) return;

  const format = isUnknown(talos_version) ? undefined : parseFormat(talos_version);
  if (format === undefined || isUnknown(machine_type) || config_patches.some(isUnknown)) {
    checkPatchesAlone(patches, context);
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

/**
 * The previews of 1.14 moved Kubernetes into documents a few at a time, and published modules mix both forms.
 * They go on writing their text here, and the resource that would send it to a node refuses it.
 */
const isKubernetesDocument = ({ kind }: Mapping): boolean => /^Kube(?!Span)/.test(spelling(kind) ?? "");
