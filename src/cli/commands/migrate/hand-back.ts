// Takes out of a state the values that a replacement filled in, and that its origin cannot take back.
import { basename } from "node:path";
import { PrivateData } from "../../../lifecycle/runtime/private-state.js";
import { parseExactJson } from "../../../values/json.js";
import { ExactNumber } from "../../../values/number.js";
import { bundledOrigins } from "../../support/bundled.js";
import type { ConfigFile } from "./module.js";
import { instancesOf, type State, type StateJson, type StoredInstance } from "./state.js";
import { select } from "./syntax.js";

/**
 * Whether an attribute is certainly not configured: no block of that type and name sets it, or the provider
 * found it null at creation, as when a module passes a variable's default on.
 */
function isUnconfigured(
  name: string,
  { resource, instance }: StoredInstance,
  files: readonly ConfigFile[],
): boolean {
  const noted = new PrivateData(Buffer.from(instance.private ?? "", "base64")).get("unconfigured");
  if (Array.isArray(noted) && noted.includes(name)) return true;
  const blocks = files.flatMap(({ entries }) => select(entries, "resource", resource.type, resource.name));
  return blocks.length > 0 && blocks.every(({ children }) => select(children, name).length === 0);
}

/** Like `JSON.stringify`, but another resource's long numbers keep their digits. */
function printExactJson(json: unknown): string {
  const mark = crypto.randomUUID();
  const marked = JSON.stringify(json, (_key, value) =>
    value instanceof ExactNumber ? mark + value.text : value,
  );
  return marked.replace(new RegExp(`"${mark}([^"]*)"`, "g"), "$1");
}

/** The next version of a state, as the origin of `replacement` needs it. Undefined if it will do as it is. */
export function stateForOrigin(
  state: State,
  replacement: string,
  files: readonly ConfigFile[],
): string | undefined {
  const names = bundledOrigins(basename(replacement)).nullUnlessConfigured ?? {};
  const json = parseExactJson(state.text) as StateJson;
  let changed = false;
  for (const stored of instancesOf(json).filter(({ provider }) => provider === replacement)) {
    const { attributes = {} } = stored.instance;
    for (const name of names[stored.resource.type] ?? []) {
      if (!attributes[name] || !isUnconfigured(name, stored, files)) continue;
      attributes[name] = null;
      changed = true;
    }
  }
  return changed ? printExactJson({ ...json, serial: (json.serial ?? 0) + 1 }) : undefined;
}
