// One attribute's line in a reference page.
import { type Attribute, entriesOf, isComputedOnly } from "../../../schema/attribute.js";
import type { Rule } from "../../../schema/rules.js";
import { code, escaped, listOf, literal, sentence } from "./markdown.js";

const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** In the words of the registries' own pages. */
export function typeName(attribute: Attribute): string {
  const { kind, element, shape, block } = attribute;
  const object = block ? "Block" : "Attributes";
  if (element?.kind === "object") return `${object} ${capital(kind)}`;
  if (element) return `${capital(kind)} of ${typeName(element)}`;
  if (shape) return `Dynamic: ${typeName(shape)}`;
  if (kind === "tuple") {
    return `Tuple of ${entriesOf(attribute)
      .map(([, item]) => typeName(item))
      .join(" and ")}`;
  }
  if (kind === "object") return object;
  return kind === "integer" || kind === "bigint" ? "Number" : capital(kind);
}

/** The attribute, then its element or shape, and so on inwards. */
export function layers(attribute: Attribute): Attribute[] {
  const inner = attribute.element ?? attribute.shape;
  return [attribute, ...(inner ? layers(inner) : [])];
}

export function ruleSentence({ names, description }: Rule<string>): string {
  return sentence(description.replace(new RegExp(`\\b(${names.join("|")})\\b`, "g"), "`$1`"));
}

function checkSentences(attribute: Attribute): string[] {
  let subject = "";
  return layers(attribute).flatMap(({ kind, checks, rules, element }) => {
    const whole = kind === "integer" || kind === "bigint" ? ["must be a whole number"] : [];
    const phrases = [...whole, ...checks.flatMap(({ description }) => description ?? [])];
    const found = phrases.map((phrase) => sentence(subject + escaped(phrase)));
    if (element) subject = "each element ";
    return [...found, ...rules.map(ruleSentence)];
  });
}

export interface Setting {
  /** It is inside an attribute that only the provider sets. */
  readOnly: boolean;
  /** Its resource has no `update`. */
  immutable: boolean;
}

export function replaces(attribute: Attribute, { immutable }: Pick<Setting, "immutable">): boolean {
  const { local, writeOnly } = attribute;
  if (local || writeOnly || attribute.immutable || isComputedOnly(attribute)) return false;
  return immutable || layers(attribute).some(({ replace }) => replace);
}

function settingSentences(attribute: Attribute, setting: Setting): (string | false)[] {
  const { env, sensitive, local, unreadable, writeOnly, computed } = attribute;
  const fallback = sensitive ? "Has a default." : `Defaults to ${code(literal(attribute.default))}.`;
  return [
    ...checkSentences(attribute),
    env.length > 0 &&
      `${attribute.optional ? "Can be set" : "Must be set, here or"} with ${listOf(env.map(code), "or")}.`,
    attribute.default !== undefined && fallback,
    computed && "Computed if it is not set.",
    replaces(attribute, setting) && "**A change forces replacement.**",
    attribute.immutable && "**Cannot be changed after creation.**",
    local && "A change only rewrites the state.",
    unreadable && "It cannot be read back, so an import leaves it unset and drift is not seen.",
    writeOnly && "Never stored in a plan or state; needs Terraform or OpenTofu 1.11 or later.",
  ];
}

export function attributeLine(name: string, attribute: Attribute, setting: Setting, anchor?: string): string {
  const { description, deprecated, writeOnly } = attribute;
  const tags = [
    typeName(attribute),
    layers(attribute).some(({ sensitive }) => sensitive) && "Sensitive",
    writeOnly && "Write-only",
    deprecated !== undefined && "Deprecated",
  ];
  const parts = [
    `- ${code(name)} (${tags.filter(Boolean).join(", ")})`,
    description?.trim(),
    deprecated && `**Deprecated:** ${sentence(deprecated)}`,
    ...(setting.readOnly || isComputedOnly(attribute) ? [] : settingSentences(attribute, setting)),
    anchor && `(see [below for nested schema](#${anchor}))`,
  ];
  return parts
    .filter(Boolean)
    .join(" ")
    .replace(/\n(?=.)/g, "\n  ");
}
