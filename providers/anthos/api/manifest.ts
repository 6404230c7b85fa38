import { type Infer, shape } from "terrasmith/http";
import { parseYaml } from "../../shared/kubernetes/yaml.js";
import { anyObject, type Manifest } from "./objects.js";

const text = shape.string().optional();
const manifestShape = shape
  .object({
    apiVersion: text,
    kind: text,
    name: text.at("metadata", "name"),
    namespace: text.at("metadata", "namespace"),
    object: anyObject.at(),
  })
  .optional();

/** `undefined` for text with no object in it. An object without a namespace gets `namespace`. */
export function parseManifest(text: string, namespace?: string): Manifest | undefined {
  const found = readObject(parseYaml(text, "Hub's manifest"));
  if (!found || Object.keys(found.object).length === 0) return undefined;
  const { apiVersion, kind, name, object } = found;
  if (!apiVersion || !kind || !name) {
    throw new Error("The Hub's manifest has an object without an apiVersion, a kind or a name.");
  }
  return { apiVersion, kind, name, namespace: found.namespace ?? namespace, object, text };
}

function readObject(document: unknown): Infer<typeof manifestShape> {
  try {
    return manifestShape.read(document);
  } catch (cause) {
    throw new Error("The Hub's manifest holds something that is not a Kubernetes object.", { cause });
  }
}
