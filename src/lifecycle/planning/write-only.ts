import { type Attribute, holdsWriteOnly } from "../../schema/attribute.js";
import { mapParts, partAt } from "../../schema/walk.js";
import type { Value } from "../../values/value.js";

/** A plan as handlers see it. Write-only values are never in a set, so parts correspond by position. */
export function withWriteOnly(attribute: Attribute, planned: Value, config: Value): Value {
  if (attribute.writeOnly) return config;
  if (!holdsWriteOnly(attribute)) return planned;
  return mapParts(attribute, planned, (child, part, step) =>
    withWriteOnly(child, part, partAt(config, step)),
  );
}

export function withoutWriteOnly(attribute: Attribute, value: Value): Value {
  return withWriteOnly(attribute, value, null);
}
