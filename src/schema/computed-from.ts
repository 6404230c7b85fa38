import { mapRecord } from "../values/record.js";
import { type Attribute, attribute, nestedObject } from "./attribute.js";
import { attributeOf, type Field, toField } from "./field.js";
import type { Flagged, Schema } from "./views.js";

type Computed<S extends Schema> = {
  [K in Exclude<keyof S, Flagged<S, "writeOnly">>]: Field<S[K]["~views"], "computed" | "nullable">;
};

/**
 * Makes a data source's attributes from a resource's. Each is computed and may be null, at every depth, and keeps
 * only its type, description, secrecy and fallback. Those that are write-only are left out.
 *
 *     schema: { ...computedFrom(poolSchema), id: t.string() }
 */
export function computedFrom<S extends Schema>(schema: S): Computed<S> {
  const attributes = computedMembers(mapRecord(schema, attributeOf), true);
  return mapRecord(attributes, (member) => toField(member)) as unknown as Computed<S>;
}

/** Inside a plain type, such as a list of lists, Terraform takes no attribute as computed. */
function computedMembers(members: Attribute["attributes"], computed: boolean): Record<string, Attribute> {
  const stored = Object.fromEntries(Object.entries(members).filter(([, member]) => !member.writeOnly));
  return mapRecord(stored, (member) => ({ ...stripped(member, computed), computed, nullable: true }));
}

function stripped(given: Attribute, computed: boolean): Attribute {
  const { kind, description, sensitive, redact, fallback, nullable, shape, element, attributes } = given;
  const inside = computed && nestedObject(given) !== undefined;
  return attribute(kind, {
    ...{ description, sensitive, redact, fallback, nullable, shape },
    element: element && stripped(element, inside),
    attributes: computedMembers(attributes, inside),
  });
}
