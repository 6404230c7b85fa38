// Whether a planned change is one for the `update` handler, and which attributes it is about.
import { type Attribute, holdsWriteOnly } from "../../schema/attribute.js";
import { withDefaults } from "../../schema/defaults.js";
import { childAt, everyPart } from "../../schema/walk.js";
import { Unknown } from "../../values/unknown.js";
import { bare, field, type Value } from "../../values/value.js";
import { equivalent } from "../reconcile/compare.js";
import type { Blank } from "../reconcile/comparison.js";
import { planAgainstState } from "./changes.js";

export interface PlannedChange {
  readonly planned: Value;
  readonly prior: Value;
  /** Whether the object has not been applied since its import. */
  readonly imported: boolean;
}

function setsWriteOnly(attribute: Attribute, config: Value): boolean {
  if (!holdsWriteOnly(attribute) || bare(config) === null) return false;
  return attribute.writeOnly || !everyPart(attribute, config, (child, part) => !setsWriteOnly(child, part));
}

/**
 * Whether `update` has anything to send. What an import could not read is taken on trust, unless a write-only
 * value is configured: its version attribute is then the only sign that it is to be sent.
 */
export function needsUpdate(root: Attribute, change: PlannedChange & { readonly config: Value }): boolean {
  const { config, planned, prior, imported } = change;
  const how = planAgainstState(imported);
  const right: Blank = setsWriteOnly(root, config) ? fixedOnly(how.right) : how.right;
  return !equivalent(root, planned, prior, { ...how, right, presenceCounts: !imported });
}

/** No update can send a value that forces replacement, so that one is always taken on trust. */
function fixedOnly(blank: Blank): Blank {
  return (attribute, value) => attribute.replace && blank(attribute, value);
}

/** The answer of `changed(name)`. A value that an import could not read has changed, as far as anyone knows. */
export function isChanged(
  root: Attribute,
  name: string,
  { planned, prior, imported }: PlannedChange,
): boolean {
  const attribute = childAt(root, name);
  if (!attribute) throw new TypeError(`changed() was asked about "${name}", which is not in the schema.`);
  const how = planAgainstState(imported);
  // Handlers see a stored null as the default.
  return !equivalent(attribute, field(planned, name), withDefaults(attribute, field(prior, name)), {
    ...how,
    left: (part, value) => value === Unknown || (!attribute.local && how.left(part, value)),
    right: fixedOnly(how.right),
    presenceCounts: !imported,
  });
}
