// The shape of a service's object, worked out from the schema that describes it to Terraform.
import type { Attribute } from "../../schema/attribute.js";
import { objectOf } from "../../schema/builders.js";
import type { Schema, Whole } from "../../schema/views.js";
import { getOwn } from "../../values/record.js";
import { leaves, listNode, mapNode, objectNode } from "./nodes.js";
import { Node, nodeOf, type Reader } from "./shape.js";

/**
 * How an attribute differs in the service's JSON: it has another name, is at the end of several, has a shape of
 * its own, or with `false` is not there, like a parent that is only in the path. An attribute inside an
 * object, or a collection of objects, is named with dots, as in "rules.max_age".
 */
export type Mapping<S extends Schema> = {
  readonly [K in keyof S]?:
    | string
    | readonly string[]
    | false
    | Reader<K extends keyof Whole<S> ? Whole<S>[K] : unknown>;
} & {
  readonly [nested: `${string}.${string}`]: string | readonly string[] | false | Reader<unknown> | undefined;
};

/** The service's way of naming members, at every depth: "camelCase", or a function of the attribute's name. */
export type Naming = "camelCase" | ((name: string) => string);

const camelCase = (name: string): string =>
  name.replace(/_(.)/g, (_all, letter: string) => letter.toUpperCase());

/** The node behind `shape.of`. */
export function schemaNode(schema: Schema, mapping: Mapping<Schema> = {}, naming?: Naming): Node {
  const stranger = Object.keys(mapping).find((name) => !Object.hasOwn(schema, name.replace(/\..*/, "")));
  if (stranger) throw new TypeError(`shape.of() was told about "${stranger}", which is not in the schema.`);
  const rename = naming === "camelCase" ? camelCase : (naming ?? String);
  return new Node(() => membersNode(objectOf(schema), mapping, rename).parts);
}

function membersNode(
  { attributes }: Attribute,
  mapping: Mapping<Schema>,
  rename: (name: string) => string,
): Node {
  const fields = Object.entries(attributes).flatMap(([name, attribute]): [string, Node][] => {
    const given = getOwn(mapping, name) ?? rename(name);
    if (given === false || attribute.local) return [];
    if (typeof given === "string" || Array.isArray(given)) {
      const value = valueNode(attribute, mappingInside(mapping, name), rename);
      return [[name, asMember(value, attribute).at(...[given].flat())]];
    }
    const own = nodeOf(given);
    return [[name, asMember(own, attribute).at(...(own.parts.place ?? [rename(name)]))]];
  });
  return objectNode(Object.fromEntries(fields));
}

function mappingInside(mapping: Mapping<Schema>, name: string): Mapping<Schema> {
  const inside = Object.entries(mapping).filter(([path]) => path.startsWith(`${name}.`));
  return Object.fromEntries(inside.map(([path, given]) => [path.slice(name.length + 1), given]));
}

/** A reply may lack what `read` may omit. What only one side knows travels in one direction only. */
function asMember(node: Node, attribute: Attribute): Node {
  const { optional, computed, nullable, keepIfOmitted, block, kind } = attribute;
  const isBlocks = block === "group" || (block !== undefined && kind !== "object");
  const mayLack = (optional && !computed) || nullable || keepIfOmitted || isBlocks;
  const nothing = (): undefined => undefined;
  return node.with({
    chosen: computed,
    ...(mayLack && { absent: node.parts.absent ?? nothing }),
    // A service may give stars in place of a secret.
    ...((attribute.writeOnly || attribute.unreadable) && { decode: nothing, absent: nothing }),
    ...(computed && !optional && { encode: nothing, fields: undefined }),
  });
}

function valueNode(attribute: Attribute, mapping: Mapping<Schema>, rename: (name: string) => string): Node {
  const { kind, element, shape } = attribute;
  if (shape) return valueNode(shape, mapping, rename);
  if (element) {
    const item = valueNode(element, mapping, rename);
    return (kind === "map" ? mapNode : listNode)(
      element.nullable || element.optional ? item.optional() : item,
    );
  }
  if (kind === "object") return membersNode(attribute, mapping, rename);
  return getOwn(leaves, kind) ?? listNode(leaves.dynamic.optional());
}
