// One form for the schemas of all three versions, with allOf, oneOf and anyOf worked out.
import { isRecord } from "../../values/record.js";
import { type FieldMarks, fieldMarks } from "./marks.js";
import { type Json, limits, listAt, objectAt, textAt } from "./parse.js";

/** A schema. Its parts are as they were written, and go through `schemaOf` when needed, so a cycle costs nothing. */
export interface Schema {
  readonly kind: "string" | "integer" | "number" | "boolean" | "array" | "object" | "any";
  readonly nullable: boolean;
  readonly properties: ReadonlyMap<string, unknown>;
  readonly required: ReadonlySet<string>;
  /** Of an array's items, or of the values under an object's other keys. */
  readonly element: unknown;
  /** Whether its properties are those of several alternatives. */
  readonly isUnion: boolean;
  /** The keywords that hold no schema, such as `enum`, `maximum` and `readOnly`. */
  readonly facts: Json;
  readonly marks: FieldMarks;
}

const anything: Schema = {
  kind: "any",
  nullable: false,
  properties: new Map(),
  required: new Set(),
  element: undefined,
  isUnion: false,
  facts: {},
  marks: {},
};
const kinds = ["string", "integer", "number", "boolean", "array", "object"] as const;
const known = new WeakMap<object, Schema>();

/** Reads a schema. Whatever is not one allows any value. */
export function schemaOf(raw: unknown, depth = 0): Schema {
  if (!isRecord(raw) || depth > limits.depth) return anything;
  const earlier = known.get(raw);
  if (earlier) return earlier;
  // A schema may be among its own alternatives, as a base type with a discriminator is.
  known.set(raw, plain(raw));
  const read = (list: unknown): Schema[] => listAt(list).map((part) => schemaOf(part, depth + 1));
  const choices = [raw.oneOf, raw.anyOf].map(read).filter((list) => list.length > 0);
  const schema = [...read(raw.allOf), ...choices.map(either), plain(raw)].reduce(both);
  known.set(raw, schema);
  return schema;
}

/** A property of an object, if it has that. */
export function propertyOf(schema: Schema | undefined, name: string): Schema | undefined {
  return schema?.properties.has(name) ? schemaOf(schema.properties.get(name)) : undefined;
}

/** Whether it is a string, a number or a boolean. */
export const isScalar = ({ kind }: Schema): boolean =>
  kind !== "array" && kind !== "object" && kind !== "any";

/** Its description, if it has one. */
export const descriptionOf = (schema: Schema | undefined): string | undefined =>
  textAt(schema?.facts.description);

function plain(raw: Json): Schema {
  const types = [raw.type ?? []].flat();
  const named = kinds.filter((kind) => types.includes(kind));
  const values = raw.const === undefined ? raw.enum : [raw.const];
  const [example] = listAt(values);
  const implied =
    raw.properties || raw.additionalProperties
      ? "object"
      : raw.items
        ? "array"
        : kinds.find((kind) => kind === typeof example && kind !== "object");
  const properties = new Map(Object.entries(objectAt(raw.properties)));
  const flagged = [...properties.keys()].filter((name) => objectAt(properties.get(name)).required === true);
  return {
    kind:
      (named.length > 1 ? (named.join() === "integer,number" ? "number" : "any") : (named[0] ?? implied)) ??
      "any",
    nullable:
      types.includes("null") || raw.nullable === true || raw["x-nullable"] === true || example === null,
    properties,
    required: new Set([...listAt(raw.required).map(String), ...flagged]),
    element: raw.items ?? (isRecord(raw.additionalProperties) ? raw.additionalProperties : undefined),
    isUnion: false,
    facts: values === undefined ? raw : { ...raw, enum: values },
    marks: fieldMarks(raw),
  };
}

function joined(schemas: readonly Schema[], keyword: "allOf" | "anyOf"): Map<string, unknown> {
  const parts = new Map<string, Set<unknown>>();
  for (const [name, part] of schemas.flatMap(({ properties }) => [...properties])) {
    parts.set(name, (parts.get(name) ?? new Set()).add(part));
  }
  return new Map(
    [...parts].map(([name, [one, ...more]]) => [name, more.length > 0 ? { [keyword]: [one, ...more] } : one]),
  );
}

function both(first: Schema, second: Schema): Schema {
  const [only, other] = [first, second].filter(({ properties }) => properties.size > 0);
  return {
    kind: second.kind === "any" ? first.kind : second.kind,
    nullable: first.nullable || second.nullable,
    properties: other ? joined([first, second], "allOf") : (only ?? first).properties,
    required: new Set([...first.required, ...second.required]),
    element: second.element ?? first.element,
    isUnion: first.isUnion || second.isUnion,
    facts: { ...first.facts, ...second.facts },
    marks: { ...first.marks, ...second.marks },
  };
}

/** What allows each alternative: objects become one with all their properties, and unlike types any value. */
function either(alternatives: readonly Schema[]): Schema {
  const nullable = alternatives.some((schema) => schema.nullable);
  const real = alternatives.filter(({ facts }) => facts.type !== "null");
  const [first = anything, ...others] = real;
  if (others.length === 0) return { ...first, nullable };
  const found = [...new Set(real.map(({ kind }) => kind))].sort().join();
  if (found === "integer,number") return { ...anything, kind: "number", nullable };
  if (found !== first.kind) return { ...anything, nullable };
  const isOpen = real.some(({ properties }) => properties.size === 0);
  const choices = real.map(({ facts }) => listAt(facts.enum));
  return {
    ...anything,
    kind: first.kind,
    nullable,
    properties: isOpen ? new Map() : joined(real, "anyOf"),
    required: new Set(
      [...first.required].filter((name) => others.every(({ required }) => required.has(name))),
    ),
    element: real.every(({ element }) => element) ? { anyOf: real.map(({ element }) => element) } : undefined,
    isUnion: true,
    facts: {
      description: first.facts.description,
      readOnly: real.every(({ facts }) => facts.readOnly),
      writeOnly: real.some(({ facts }) => facts.writeOnly),
      enum: choices.every((list) => list.length > 0) ? choices.flat() : undefined,
    },
  };
}
