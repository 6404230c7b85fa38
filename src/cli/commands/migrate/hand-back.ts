// Takes out of a state what a replacement added, and that its origin cannot take back.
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

/** Drops the marks that only our schema adds. The origin would plan an update of the object to remove them. */
function dropSensitiveMarks(
  { instance }: StoredInstance,
  names: readonly string[],
  earlier?: StoredInstance,
): void {
  const wasMarked = (name: string): boolean =>
    earlier?.instance.sensitive_attributes?.some(([step]) => step?.value === name) ?? false;
  instance.sensitive_attributes = instance.sensitive_attributes?.filter(
    ([step]) => !names.some((name) => step?.value === name && !wasMarked(name)),
  );
}

/**
 * The next version of a state, as the origin of `replacement` needs it, or undefined if it will do as it
 * is. `backup` is that state from before the migration.
 */
export function stateForOrigin(
  state: State,
  replacement: string,
  { files, backup }: { files: readonly ConfigFile[]; backup?: State | undefined },
): string | undefined {
  const { nullUnlessConfigured = {}, newlySensitive = {} } = bundledOrigins(basename(replacement));
  const earlier = new Map(
    instancesOf(JSON.parse(backup?.text.trim() || "{}")).map((old) => [old.address, old]),
  );
  const json = parseExactJson(state.text) as StateJson;
  const before = JSON.stringify(json);
  for (const stored of instancesOf(json).filter(({ provider }) => provider === replacement)) {
    const {
      resource,
      instance: { attributes = {} },
    } = stored;
    for (const name of nullUnlessConfigured[resource.type] ?? []) {
      if (attributes[name] && isUnconfigured(name, stored, files)) attributes[name] = null;
    }
    dropSensitiveMarks(stored, newlySensitive[resource.type] ?? [], earlier.get(stored.address));
  }
  return JSON.stringify(json) === before
    ? undefined
    : printExactJson({ ...json, serial: (json.serial ?? 0) + 1 });
}
