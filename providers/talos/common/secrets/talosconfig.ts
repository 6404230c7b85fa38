import type { Config } from "terrasmith";
import type { ClientConfiguration } from "../client-configuration.js";
import { parseYaml } from "../machine-config/parse-yaml.js";
import { printYaml } from "../machine-config/print-yaml.js";
import { at, spelling } from "../machine-config/tree.js";
import { tidyBase64 } from "./schema.js";
import type { talosconfigSchema } from "./talosconfig-schema.js";

/** The file that talosctl reads, with one context. */
export function printTalosconfig(
  { cluster_name, endpoints = [], nodes = [] }: Config<typeof talosconfigSchema>,
  credentials: ClientConfiguration,
): string {
  const context = {
    endpoints: addresses(endpoints),
    ...(nodes.length > 0 && { nodes: addresses(nodes) }),
    ca: tidyBase64(credentials.ca_certificate),
    crt: tidyBase64(credentials.client_certificate),
    key: tidyBase64(credentials.client_key),
  };
  return printYaml([{ context: cluster_name, contexts: { [cluster_name]: context } }]);
}

/** A null in a list is written as empty text, as siderolabs/talos writes it. */
const addresses = (list: readonly (string | undefined)[]): string[] => list.map((address = "") => address);

/** The same credentials under another cluster name. */
export function renameTalosconfig(talosconfig: string, name: string): string {
  const [document] = parseYaml(talosconfig);
  const current = spelling(at(document, "context")) ?? "";
  if (current === name) return talosconfig;
  return printYaml([{ context: name, contexts: { [name]: at(document, "contexts", current) } }]);
}
