import { mapRecord } from "../values/record.js";
import { type Attribute, attribute } from "./attribute.js";
import { oneOf } from "./checks.js";
import { attributeOf, type Field, toField } from "./field.js";
import type { AnyField, LeafViews, ListViews, MapViews, ObjectViews, Schema, TupleViews } from "./views.js";

interface Builders {
  /** Text. Spellings that differ only in Unicode form mean the same. */
  string(): Field<LeafViews<string>>;
  /** Any number that a JavaScript `number` holds. A fraction that passes through keeps all its digits. */
  number(): Field<LeafViews<number>>;
  /** A whole number that a JavaScript `number` holds exactly. */
  integer(): Field<LeafViews<number>>;
  /** A whole number of any size. */
  bigint(): Field<LeafViews<bigint>>;
  /** True or false. */
  boolean(): Field<LeafViews<boolean>>;
  /** One of these strings. */
  enum<const T extends string>(values: readonly T[]): Field<LeafViews<T>>;
  /** An array whose order matters. A null element is refused unless `element` is `nullable()`. */
  list<E extends AnyField>(element: E): Field<ListViews<E>>;
  /** An array without repeats, whose order means nothing. */
  set<E extends AnyField>(element: E): Field<ListViews<E>>;
  /** A record with keys of the user's choice. */
  map<E extends AnyField>(element: E): Field<MapViews<E>>;
  /** A nested attribute, or with `block()` a block. */
  object<S extends Schema>(attributes: S): Field<ObjectViews<S>>;
  /** An array of fixed length, with a type for each place. */
  tuple<const T extends readonly AnyField[]>(items: T): Field<TupleViews<T>>;
  /** A value of any type. */
  dynamic(): Field<LeafViews<unknown>>;
  /** Of any type to Terraform, but checked against a shape, in which handlers receive it. */
  dynamic<E extends AnyField>(shape: E): Field<E["~views"]>;
}

export function objectOf(schema: Schema, parts: Partial<Attribute> = {}): Attribute {
  return attribute("object", { attributes: mapRecord(schema, attributeOf), ...parts });
}

/** A field never changes, so all of one kind can start from the same. */
const [string, number, integer, bigint, boolean] = [
  toField<LeafViews<string>>(attribute("string")),
  toField<LeafViews<number>>(attribute("number")),
  toField<LeafViews<number>>(attribute("integer")),
  toField<LeafViews<bigint>>(attribute("bigint")),
  toField<LeafViews<boolean>>(attribute("boolean")),
] as const;
const [list, set, map, object] = [attribute("list"), attribute("set"), attribute("map"), attribute("object")];

/** The builders of schemas. An attribute is required unless it says otherwise. */
export const t: Builders = {
  string: () => string,
  number: () => number,
  integer: () => integer,
  bigint: () => bigint,
  boolean: () => boolean,
  enum: (values) => toField(attributeOf(string), () => ({ checks: [oneOf(values)] })),
  list: (element) => toField(list, () => ({ element: attributeOf(element) })),
  set: (element) => toField(set, () => ({ element: attributeOf(element) })),
  map: (element) => toField(map, () => ({ element: attributeOf(element) })),
  object: (attributes) => toField(object, () => objectOf(attributes)),
  tuple: (items) => toField(objectOf(Object.fromEntries(items.entries()), { kind: "tuple" })),
  dynamic: (shape?: AnyField) =>
    toField<LeafViews<unknown>>(attribute("dynamic", { shape: shape && attributeOf(shape) })),
};
