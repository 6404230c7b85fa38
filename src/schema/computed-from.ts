import { mapRecord } from "../values/record.js";
import { type Attribute, attribute, nestedObject } from "./attribute.js";
import { attributeOf, type Field, isWriteOnly, toField } from "./field.js";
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
  const stored = Object.fromEntries(Object.entries(schema).filter(([, field]) => !isWriteOnly(field)));
  return mapRecord(stored, (field, name) =>
    toField(placeholder, () => computedMember(attributeOf(field, name), true)),
  ) as unknown as Computed<S>;
}

/** Replaced in whole when the attribute is first needed, so that a provider's start pays for none. */
const placeholder = attribute("dynamic");

/** Inside a plain type, such as a list of lists, Terraform takes no attribute as computed. */
function computedMember(given: Attribute, computed: boolean): Attribute {
  return { ...stripped(given, computed), computed, nullable: true };
}

function stripped(given: Attribute, computed: boolean): Attribute {
  const { kind, description, sensitive, redact, fallback, nullable, shape, element, attributes } = given;
  const inside = computed && nestedObject(given) !== undefined;
  const stored = Object.fromEntries(Object.entries(attributes).filter(([, member]) => !member.writeOnly));
  return attribute(kind, {
    ...{ description, sensitive, redact, fallback, nullable, shape },
    element: element && stripped(element, inside),
    attributes: mapRecord(stored, (member) => computedMember(member, inside)),
  });
}
