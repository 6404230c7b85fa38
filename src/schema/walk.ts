import { anyElement } from "../values/path.js";
import { getOwn, mapRecord } from "../values/record.js";
import { field, isFields, isValues, type Value } from "../values/value.js";
import type { Attribute } from "./attribute.js";

export type Step = string | number;

export function childAt(attribute: Attribute, step: Step): Attribute | undefined {
  return attribute.element ?? getOwn(attribute.attributes, String(step));
}

/** The part of a value at one step: an attribute, a map's element or a list's. */
export function partAt(value: Value, step: Step): Value {
  return isValues(value) ? (value[Number(step)] ?? null) : field(value, String(step));
}

/** A step as it is shown to people. */
export function shownStep(attribute: Attribute, step: Step): Step {
  return attribute.kind === "set" ? anyElement : step;
}

/** Rebuilds an object or collection from its transformed parts. Anything else is returned as it is. */
export function mapParts(
  attribute: Attribute,
  value: Value,
  transform: (child: Attribute, part: Value, step: Step) => Value,
): Value {
  const visit = (part: Value, step: Step): Value => {
    const child = childAt(attribute, step);
    return child ? transform(child, part, step) : part;
  };
  if (isValues(value)) return value.map(visit);
  return isFields(value) ? mapRecord(value, visit) : value;
}

export function everyPart(
  attribute: Attribute,
  value: Value,
  test: (child: Attribute, part: Value, step: Step) => boolean,
): boolean {
  const visit = (part: Value, step: Step): boolean => {
    const child = childAt(attribute, step);
    return !child || test(child, part, step);
  };
  if (isValues(value)) return value.every(visit);
  return !isFields(value) || Object.keys(value).every((key) => visit(field(value, key), key));
}

export function forEachPart(
  attribute: Attribute,
  value: Value,
  visit: (child: Attribute, part: Value, step: Step) => void,
): void {
  everyPart(attribute, value, (child, part, step) => {
    visit(child, part, step);
    return true;
  });
}
