import { parseYaml } from "../machine-config/parse-yaml.js";
import { printYaml } from "../machine-config/print-yaml.js";
import { at, spelling } from "../machine-config/tree.js";

/** Each value is base64 of PEM. */
export function printTalosconfig(
  name: string,
  credentials: { ca: string | undefined; crt: string; key: string },
): string {
  return printYaml([{ context: name, contexts: { [name]: { endpoints: ["127.0.0.1"], ...credentials } } }]);
}

/** The same credentials under another cluster name. */
export function renameTalosconfig(talosconfig: string, name: string): string {
  const [document] = parseYaml(talosconfig);
  const current = spelling(at(document, "context")) ?? "";
  if (current === name) return talosconfig;
  return printYaml([{ context: name, contexts: { [name]: at(document, "contexts", current) } }]);
}
