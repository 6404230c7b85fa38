import type { Flatten, Plan, Schema, Whole } from "../../schema/views.js";
import { mapRecord } from "../../values/record.js";
import { parseJson, toJson } from "../json.js";
import { type Mapping, type Naming, schemaNode } from "./from-schema.js";
import { enumNode, leaves, listNode, mapNode, objectNode, withinNode } from "./nodes.js";
import { type Infer, Node, nodeOf, type Reader, type Shape } from "./shape.js";

/** The shape of an object. What it writes can be spread into a larger body. */
export interface ObjectShape<T, In = T> extends Shape<T, In> {
  write(value: In): Record<string, unknown>;
}

type Members = Readonly<Record<string, Reader<unknown>>>;
type Written<S> = S extends { write(value: infer In): unknown } ? In : never;
type MayLack<M extends Members> = { [K in keyof M]: undefined extends Infer<M[K]> ? K : never }[keyof M];
type Read<M extends Members> = Flatten<
  { [K in Exclude<keyof M, MayLack<M>>]: Infer<M[K]> } & { [K in MayLack<M>]?: Infer<M[K]> }
>;
type Unmapped<M> = { [K in keyof M]: M[K] extends false ? K : never }[keyof M];

interface ShapeBuilders {
  string(): Shape<string>;
  number(): Shape<number>;
  /** A whole number that a JavaScript `number` holds exactly. */
  integer(): Shape<number>;
  /** A whole number of any size. */
  bigint(): Shape<bigint>;
  boolean(): Shape<boolean>;
  /** One of these strings. For a status that the service may add to, use `string()`. */
  enum<const T extends string>(values: readonly T[]): Shape<T>;
  /** Any value but null, as it is. */
  unknown(): Shape<unknown>;
  /** Any value but null, as its JSON text. For free-form data where Terraform allows no dynamic value. */
  jsonText(): Shape<string>;
  /** A value that the service wraps in an object, as in `{ "data": ... }`. */
  within<T, In>(name: string, inner: Shape<T, In>): Shape<T, In>;
  /** An object's shape without some members, for a request that does not take them. */
  omit<In>(whole: ObjectShape<unknown, In>, ...names: (keyof In & string)[]): ObjectShape<unknown, In>;
  list<T, In>(element: Shape<T, In>): Shape<T[], readonly In[]>;
  map<T, In>(element: Shape<T, In>): Shape<Record<string, T>, Readonly<Record<string, In>>>;
  object<M extends Members>(members: M): ObjectShape<Read<M>, { readonly [K in keyof M]?: Written<M[K]> }>;
  /**
   * The shape of a resource's object, from its schema. It reads what `read` must return and writes a plan, without
   * what is computed or local. `mapping` and `naming` say where the service's JSON differs.
   */
  of<S extends Schema, const M extends Mapping<S> = Record<never, never>>(
    schema: S,
    mapping?: M,
    naming?: Naming,
  ): ObjectShape<Flatten<Omit<Whole<S>, Unmapped<M>>>, Partial<Plan<S>>>;
}

const builders: Record<keyof ShapeBuilders, (...parts: never[]) => Node> = {
  string: () => leaves.string,
  number: () => leaves.number,
  integer: () => leaves.integer,
  bigint: () => leaves.bigint,
  boolean: () => leaves.boolean,
  enum: enumNode,
  unknown: () => leaves.dynamic,
  jsonText: () => nodeOf(leaves.dynamic.transform(toJson, parseJson)),
  within: (name: string, inner: unknown) => withinNode(name, nodeOf(inner)),
  omit: (whole: unknown, ...names: string[]) =>
    new Node(() => {
      const members = Object.entries(nodeOf(whole).parts.fields ?? {});
      return objectNode(Object.fromEntries(members.filter(([name]) => !names.includes(name)))).parts;
    }),
  list: (element: unknown) => listNode(nodeOf(element)),
  map: (element: unknown) => mapNode(nodeOf(element)),
  object: (members: Members) => objectNode(mapRecord(members, nodeOf)),
  of: schemaNode,
};

/**
 * The builders of shapes. A member is required unless it says otherwise.
 *
 *     const pool = shape.object({ id: shape.string(), region: shape.string().optional().at("region", "id") });
 */
export const shape = builders as unknown as ShapeBuilders;

/** Reads each item of a page, so that an error gives the item's place. Without a reader, items are as they are. */
export function listOf<T>(item: Reader<T> | undefined): Reader<T[]> {
  if (item instanceof Node) return listNode(item) as Reader<T[]>;
  return { read: (items) => (items as T[]).map((json) => (item ? item.read(json) : json)) };
}
