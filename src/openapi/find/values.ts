// From schemas to the types of attributes.
import type { Attribute, Value } from "../model.js";
import { isScalar, propertyOf, type Schema, schemaOf } from "../read/schema.js";
import { isIdName } from "./names.js";

/** What the bodies of create and update, and the reply of read, each say of one value. */
export interface Views {
  readonly create?: Schema | undefined;
  readonly update?: Schema | undefined;
  readonly read?: Schema | undefined;
}

/** Where a value is. */
export interface Place {
  readonly path: readonly string[];
  /** The properties of each object on the way, by which a cycle is seen. */
  readonly trail: readonly unknown[];
  readonly inCollection: boolean;
  /** How many levels of objects may still be spelled out. */
  readonly levels: number;
  /** Gives the attributes of an object. */
  readonly members: (views: Views, place: Place) => Attribute[];
  /** Is told of a value with a structure that is left as free-form data. */
  readonly flattened: (path: readonly string[], why: string) => void;
}

/** The views of one property. */
export const viewsOf = ({ create, update, read }: Views, name: string): Views => ({
  create: propertyOf(create, name),
  update: propertyOf(update, name),
  read: propertyOf(read, name),
});

/** The names of the properties in any of the views. */
export const wiresOf = ({ create, update, read }: Views): string[] => [
  ...new Set([create, update, read].flatMap((view) => [...(view?.properties.keys() ?? [])])),
];

const elementOf = (schema: Schema | undefined): Schema | undefined => schema && schemaOf(schema.element);

/** Whether what is read can be compared with what was sent. A list of IDs may come back as a list of objects. */
export function isAlike(sent: Schema, read: Schema, depth = 0): boolean {
  if (sent.kind === "any" || read.kind === "any" || depth > 3) return true;
  const kinds = [sent, read].map(({ kind }) => (kind === "integer" ? "number" : kind));
  return (
    kinds[0] === kinds[1] &&
    (sent.kind !== "array" || isAlike(schemaOf(sent.element), schemaOf(read.element), depth + 1))
  );
}

/** The type of a value. Terraform allows no dynamic value inside a collection, so there it is JSON text. */
export function typeOfValue(views: Views, place: Place): Value {
  const sent = views.create ?? views.update;
  const schema = sent ?? views.read;
  const freeForm: Value = { kind: place.inCollection ? "json" : "dynamic" };
  if (!schema || schema.kind === "any") return freeForm;
  const facts = sent && factsOf(views);
  if (schema.kind === "integer" && isIdName(place.path.at(-1) ?? "")) return { kind: "bigint", facts };
  if (schema.kind === "integer" && views.read?.kind === "number") return { kind: "number", facts };
  if (schema.kind !== "array" && schema.kind !== "object") return { kind: schema.kind, facts };

  if (schema.kind === "object" && schema.properties.size > 0) {
    const isCycle = place.trail.includes(schema.properties);
    if (isCycle || place.levels === 0) {
      place.flattened(place.path, isCycle ? "contains itself" : "is deeply nested");
      return freeForm;
    }
    if (schema.element && sent) {
      place.flattened(place.path, "takes keys beyond those that are described");
      return freeForm;
    }
    const trail = [...place.trail, schema.properties];
    return {
      kind: "object",
      attributes: place.members(views, { ...place, trail, levels: place.levels - 1 }),
    };
  }

  const inner = schemaOf(schema.element);
  // Terraform has no attributes inside a collection of collections.
  const isPlain = isScalar(inner) || inner.properties.size > 0 || isScalar(schemaOf(inner.element));
  if (!isPlain) return freeForm;
  const elements = {
    create: elementOf(views.create),
    update: elementOf(views.update),
    read: elementOf(views.read),
  };
  const element = typeOfValue(elements, { ...place, inCollection: true });
  if (element.kind === "json") return freeForm;
  const kind =
    schema.kind === "object" ? "map" : schema.facts.uniqueItems === true && isScalar(inner) ? "set" : "list";
  return { kind, facts, element: { ...element, nullable: inner.nullable || elements.read?.nullable } };
}

/** An update may allow values that a create does not, and the other way round. */
function factsOf({ create, update }: Views): Value["facts"] {
  const [first, second] = [create?.facts.enum, update?.facts.enum];
  const facts = { ...update?.facts, ...create?.facts };
  return Array.isArray(first) && Array.isArray(second) ? { ...facts, enum: [...first, ...second] } : facts;
}
