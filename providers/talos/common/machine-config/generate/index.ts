import type { Secrets } from "../secrets.js";
import { type Style, talosStyle } from "../style.js";
import type { Mapping } from "../tree.js";
import { documentsFrom14 } from "./from-1.14.js";
import type { ClusterOptions, MachineType } from "./options.js";
import { documentsUpTo13 } from "./up-to-1.13.js";

export type { ClusterOptions, MachineType } from "./options.js";

/** The documents that `talosctl gen config` writes for these options and secrets. */
export function generateConfig(
  type: MachineType,
  options: ClusterOptions,
  secrets: Secrets,
  style: Style = talosStyle,
): Mapping[] {
  const generate = options.format < 14 ? documentsUpTo13 : documentsFrom14;
  return style.write(generate(type, options, secrets));
}
