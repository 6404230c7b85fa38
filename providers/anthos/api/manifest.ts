import { isRecord, stringAt } from "../../shared/http/json.js";
import { parseYaml } from "../../shared/kubernetes/yaml.js";
import type { Manifest } from "./objects.js";

/** `undefined` for text with no object in it. An object without a namespace gets `namespace`. */
export function parseManifest(text: string, namespace?: string): Manifest | undefined {
  const object = parseYaml(text, "Hub's manifest");
  if (object === undefined || (isRecord(object) && Object.keys(object).length === 0)) return undefined;
  const apiVersion = stringAt(object, "apiVersion");
  const kind = stringAt(object, "kind");
  const name = stringAt(object, "metadata", "name");
  if (!apiVersion || !kind || !name) {
    throw new Error("The Hub's manifest has an object without an apiVersion, a kind or a name.");
  }
  return {
    apiVersion,
    kind,
    name,
    namespace: stringAt(object, "metadata", "namespace") ?? namespace,
    object,
    text,
  };
}
