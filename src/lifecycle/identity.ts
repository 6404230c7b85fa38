import type { ResourceDefinition } from "../define/definitions.js";
import { type Attribute, attribute } from "../schema/attribute.js";
import { Unknown } from "../values/unknown.js";
import { field, type Value } from "../values/value.js";

/** The object that holds a resource's identity. */
export function identitySchema({ root, identity }: ResourceDefinition): Attribute {
  const attributes = Object.entries(root.attributes).filter(([name]) => identity.includes(name));
  return attribute("object", { attributes: Object.fromEntries(attributes) });
}

/** Always taken from the state, so that the two cannot disagree. Null if there is none, or none yet. */
export function identityOf({ identity }: ResourceDefinition, state: Value): Value {
  const values = identity.map((name) => field(state, name));
  if (values.includes(Unknown) || values.every((value) => value === null)) return null;
  return Object.fromEntries(identity.map((name) => [name, field(state, name)]));
}
