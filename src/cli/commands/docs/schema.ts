import { type Attribute, entriesOf, isComputedOnly } from "../../../schema/attribute.js";
import { attributeLine, layers, ruleSentence, type Setting } from "./attribute.js";
import { blocks, code } from "./markdown.js";

const groups = ["Required", "Optional", "Read-Only"] as const;

function groupOf(attribute: Attribute, { readOnly }: Setting): (typeof groups)[number] {
  if (readOnly || isComputedOnly(attribute)) return "Read-Only";
  const { optional, nullable, env, block, element } = attribute;
  const mayBeAbsent = block === "group" || (block && element);
  return optional || nullable || env.length > 0 || mayBeAbsent ? "Optional" : "Required";
}

function objectIn(attribute: Attribute): Attribute | undefined {
  return layers(attribute).find(({ kind }) => kind === "object");
}

function anchorOf(attribute: Attribute, path: readonly string[]): string | undefined {
  return objectIn(attribute) && [attribute.block ? "nestedblock" : "nestedatt", ...path].join("--");
}

export function line(
  name: string,
  attribute: Attribute,
  setting: Setting,
  path: readonly string[] = [],
): string {
  return attributeLine(name, attribute, setting, anchorOf(attribute, [...path, name]));
}

function grouped(object: Attribute, setting: Setting, path: readonly string[]): string[] {
  const entries = entriesOf(object).toSorted(([left], [right]) => (left < right ? -1 : 1));
  return groups.flatMap((group) => {
    const members = entries.filter(([, attribute]) => groupOf(attribute, setting) === group);
    if (members.length === 0) return [];
    const lines = members.map(([name, attribute]) => line(name, attribute, setting, path));
    return [path.length === 0 ? `### ${group}` : `${group}:`, lines.join("\n")];
  });
}

/** A section for each object inside these attributes, at any depth. */
export function nestedSections(
  entries: readonly (readonly [string, Attribute])[],
  outer: Setting,
  outerPath: readonly string[] = [],
): string[] {
  return entries.flatMap(([name, attribute]) => {
    const object = objectIn(attribute);
    if (!object) return [];
    const path = [...outerPath, name];
    const setting = {
      readOnly: outer.readOnly || isComputedOnly(attribute),
      immutable: outer.immutable && !attribute.local && !attribute.writeOnly,
    };
    return [
      `<a id="${anchorOf(attribute, path)}"></a>`,
      `### Nested Schema for ${code(path.join("."))}`,
      ...grouped(object, setting, path),
      ...nestedSections(entriesOf(object), setting, path),
    ];
  });
}

export function schemaSection(root: Attribute, immutable = false): string {
  const setting = { readOnly: false, immutable };
  return blocks(
    "## Schema",
    entriesOf(root).length === 0 && "There is nothing to set.",
    root.rules.map(ruleSentence).join(" "),
    ...grouped(root, setting, []),
    ...nestedSections(entriesOf(root), setting),
  );
}
