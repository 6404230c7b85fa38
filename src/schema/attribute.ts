import { mapRecord } from "../values/record.js";
import type { Type } from "../values/type.js";
import type { Check } from "./checks.js";
import type { Equality } from "./equalities.js";
import type { Rule } from "./rules.js";

export type Kind =
  | "string"
  | "number"
  | "integer"
  | "bigint"
  | "boolean"
  | "list"
  | "set"
  | "map"
  | "object"
  | "tuple"
  | "dynamic";

export type Attributes = Readonly<Record<string, Attribute>>;

/** What a builder has been told, as plain data. A whole schema is an attribute of kind "object". */
export interface Attribute {
  readonly kind: Kind;
  /** Of a list, set or map. */
  readonly element: Attribute | undefined;
  /** Of an object; of a tuple, by position. */
  readonly attributes: Attributes;
  /** Of a dynamic value. */
  readonly shape: Attribute | undefined;
  readonly block: "nested" | "group" | undefined;
  readonly optional: boolean;
  /** The handlers supply the value. Not set by a default, although Terraform is told so. */
  readonly computed: boolean;
  readonly nullable: boolean;
  readonly default: unknown;
  readonly env: readonly string[];
  readonly stable: boolean;
  readonly replace: boolean;
  readonly immutable: boolean;
  readonly unreadable: boolean;
  readonly keepIfOmitted: boolean;
  /** Of an attribute that is kept if omitted: its value when there is none to keep. */
  readonly fallback: unknown;
  readonly local: boolean;
  readonly sensitive: boolean;
  readonly redact: boolean;
  readonly writeOnly: boolean;
  /** Added by the SDK for its own use, so handlers do not see it. */
  readonly hidden: boolean;
  readonly key: string | undefined;
  readonly normalize: ((value: never) => unknown) | undefined;
  readonly equals: Equality<never> | undefined;
  readonly checks: readonly Check<never>[];
  readonly rules: readonly Rule<string>[];
  readonly description: string | undefined;
  readonly deprecated: string | undefined;
}

const blank: Attribute = {
  kind: "string",
  element: undefined,
  attributes: {},
  shape: undefined,
  block: undefined,
  optional: false,
  computed: false,
  nullable: false,
  default: undefined,
  env: [],
  stable: false,
  replace: false,
  immutable: false,
  unreadable: false,
  keepIfOmitted: false,
  fallback: undefined,
  local: false,
  sensitive: false,
  redact: false,
  writeOnly: false,
  hidden: false,
  key: undefined,
  normalize: undefined,
  equals: undefined,
  checks: [],
  rules: [],
  description: undefined,
  deprecated: undefined,
};

export function attribute(kind: Kind, parts: Partial<Attribute> = {}): Attribute {
  return { ...blank, kind, ...parts };
}

/** Works a fact about an attribute, or a definition, out on first use, and once. */
export function memoize<T, Of extends object = Attribute>(derive: (subject: Of) => T): (subject: Of) => T {
  const facts = new WeakMap<Of, T>();
  return (subject) => {
    let fact = facts.get(subject);
    if (fact !== undefined) return fact;
    fact = derive(subject);
    facts.set(subject, fact);
    return fact;
  };
}

export const entriesOf: (attribute: Attribute) => readonly (readonly [string, Attribute])[] = memoize(
  ({ attributes }) => Object.entries(attributes),
);

/** A test for whether an attribute, or anything inside it, has some property. */
export function anywhere(test: (attribute: Attribute) => boolean): (attribute: Attribute) => boolean {
  const found: (attribute: Attribute) => boolean = memoize(
    (attribute) =>
      test(attribute) ||
      (attribute.element !== undefined && found(attribute.element)) ||
      (attribute.shape !== undefined && found(attribute.shape)) ||
      entriesOf(attribute).some(([, child]) => found(child)),
  );
  return found;
}

export const holdsDynamic: (attribute: Attribute) => boolean = anywhere(({ kind }) => kind === "dynamic");
export const holdsComputed: (attribute: Attribute) => boolean = anywhere(({ computed }) => computed);
export const holdsImmutable: (attribute: Attribute) => boolean = anywhere(({ immutable }) => immutable);
export const holdsWriteOnly: (attribute: Attribute) => boolean = anywhere(({ writeOnly }) => writeOnly);

export function isComputedOnly({ computed, optional }: Attribute): boolean {
  return computed && !optional;
}

export function isSecret({ sensitive, redact, writeOnly }: Attribute): boolean {
  return sensitive || redact || writeOnly;
}

export const holdsSecret: (attribute: Attribute) => boolean = anywhere(isSecret);

export function isPrimitive({ kind, element }: Attribute): boolean {
  return element === undefined && kind !== "object" && kind !== "tuple" && kind !== "dynamic";
}

/** The object whose attributes Terraform is told about one by one, if this is a nested attribute or block. */
export function nestedObject(attribute: Attribute): Attribute | undefined {
  const object = attribute.element ?? attribute;
  return object.kind === "object" ? object : undefined;
}

export const typeOf: (attribute: Attribute) => Type = memoize((attribute): Type => {
  const { kind, element } = attribute;
  switch (kind) {
    case "string":
    case "dynamic":
      return kind;
    case "boolean":
      return "bool";
    case "object":
      return [kind, mapRecord(attribute.attributes, typeOf)];
    case "tuple":
      return [kind, Object.values(attribute.attributes).map(typeOf)];
    case "list":
    case "set":
    case "map": {
      const inner = element ? typeOf(element) : "dynamic";
      return attribute.block && kind !== "set" && holdsDynamic(attribute)
        ? ["boxed", [kind, inner]]
        : [kind, inner];
    }
    default:
      return "number";
  }
});
