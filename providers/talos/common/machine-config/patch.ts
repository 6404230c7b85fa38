import { readDocument } from "./conform.js";
import { asDocuments } from "./document.js";
import { applyJsonPatch } from "./json-patch.js";
import { parseYaml } from "./parse-yaml.js";
import { applyStrategicPatch } from "./strategic-patch.js";
import { isList, type Mapping } from "./tree.js";

export function parseConfig(text: string): Mapping[] {
  return asDocuments(parseYaml(text));
}

/** Applies one patch: a list is RFC 6902 operations, anything else a partial configuration. */
export function applyPatch(config: readonly Mapping[], patch: string): Mapping[] {
  const trees = parseYaml(patch);
  const [operations] = trees;
  // A template whose condition is false leaves an empty patch.
  if (operations === undefined) return [...config];
  if (!isList(operations) || trees.length > 1) return applyStrategicPatch(config, asDocuments(trees));

  const [document] = config;
  if (!document || config.length > 1) {
    throw new Error(
      "RFC 6902 patches are not supported for a multi-document machine configuration, as every one in " +
        "the 1.12 format is. Write it as a partial configuration instead",
    );
  }
  const patched = asDocuments([applyJsonPatch(document, operations)]);
  for (const result of patched) readDocument(result);
  return patched;
}
