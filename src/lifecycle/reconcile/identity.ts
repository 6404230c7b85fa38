import type { ResourceDefinition } from "../../define/definitions.js";
import { type Attribute, attribute, entriesOf, memoize } from "../../schema/attribute.js";
import { childAt, mapParts } from "../../schema/walk.js";
import { Unknown } from "../../values/unknown.js";
import { field, type Value } from "../../values/value.js";

/** The object that holds a resource's identity. */
export const identitySchema: (resource: ResourceDefinition) => Attribute = memoize(({ root, identity }) => {
  const attributes = entriesOf(root).filter(([name]) => identity.includes(name));
  return attribute("object", { attributes: Object.fromEntries(attributes) });
});

/** Always taken from the state, so that the two cannot disagree. Null if there is none, or none yet. */
export function identityOf({ identity }: ResourceDefinition, state: Value): Value {
  const values = identity.map((name) => field(state, name));
  if (values.includes(Unknown) || values.every((value) => value === null)) return null;
  return Object.fromEntries(identity.map((name) => [name, field(state, name)]));
}

/** A handler's report with no blank where the identity is. Without that, the object could never be found again. */
export function sparingIdentity({ root, identity }: ResourceDefinition, reported: Value): Value {
  if (identity.length === 0) return reported;
  return mapParts(root, reported, (_attribute, value, name) =>
    (value === null || value === "") && identity.includes(String(name)) ? Unknown : value,
  );
}

/** The name of a part of the identity that a state must have, and lacks. */
export function missingIdentity({ root, identity }: ResourceDefinition, state: Value): string | undefined {
  return identity.find((name) => {
    const { optional, computed, nullable } = childAt(root, name) ?? root;
    return field(state, name) === null && !nullable && (computed || !optional);
  });
}
