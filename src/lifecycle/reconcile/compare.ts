// When two values mean the same: null and empty, any order of a set, and an attribute's own equality.
import type { Attribute } from "../../schema/attribute.js";
import { withDefaults } from "../../schema/defaults.js";
import { inShape, toHandler } from "../../schema/to-handler.js";
import { everyPart, partAt } from "../../schema/walk.js";
import { Unknown } from "../../values/unknown.js";
import {
  bare,
  hasUnknown,
  isFields,
  isNumber,
  isValues,
  type Value,
  type Values,
} from "../../values/value.js";
import type { Comparison } from "./comparison.js";
import { dynamicHash, numberHash } from "./hash.js";
import { matchBy, type Pairs } from "./match.js";

/** Whether two values of an attribute mean the same. An unknown that is not blank equals nothing. */
export function equivalent(
  attribute: Attribute,
  givenLeft: Value,
  givenRight: Value,
  how: Comparison,
): boolean {
  const left = bare(givenLeft);
  const right = bare(givenRight);
  if (how.left(attribute, left) || how.right(attribute, right)) return true;
  if (left === Unknown || right === Unknown) return false;
  if (left === right) return true;
  if (left === null || right === null) return isEmpty(attribute, left, right, how);
  return sameParts(attribute, left, right, how) || declaredEqual(attribute, left, right);
}

/** Pairs as many equivalent elements of two collections as can be. */
export function matchElements(element: Attribute, left: Values, right: Values, how: Comparison): Pairs {
  const fits = (from: number, to: number): boolean =>
    equivalent(element, left[from] ?? null, right[to] ?? null, how);
  return matchBy(fits, element, left, right, how);
}

/** One side is null. */
function isEmpty(attribute: Attribute, left: Value, right: Value, how: Comparison): boolean {
  const other = left ?? right;
  if (attribute.kind === "dynamic") return dynamicHash(other, how.emptyKeysCount) === "";
  if (attribute.kind !== "object") {
    return other === "" || ((isValues(other) || isFields(other)) && Object.keys(other).length === 0);
  }
  if (how.presenceCounts || Object.keys(attribute.attributes).length === 0) return false;
  return everyPart(attribute, other, (child, _part, step) =>
    equivalent(child, partAt(left, step), partAt(right, step), how),
  );
}

function sameParts(attribute: Attribute, left: Value, right: Value, how: Comparison): boolean {
  const { kind, shape, element } = attribute;
  if (shape) {
    const filled = (value: Value): Value => withDefaults(shape, inShape(shape, value));
    return equivalent(shape, filled(left), filled(right), how);
  }
  if (kind === "dynamic") {
    return (
      !hasUnknown(left) &&
      !hasUnknown(right) &&
      dynamicHash(left, how.emptyKeysCount) === dynamicHash(right, how.emptyKeysCount)
    );
  }
  if (isNumber(left) && isNumber(right)) return numberHash(left, kind) === numberHash(right, kind);
  if (isValues(left) && isValues(right)) {
    if (left.length !== right.length) return false;
    if (kind === "set" && element) return !matchElements(element, left, right, how).includes(undefined);
  } else if (!isFields(left) || !isFields(right) || (kind === "map" && !sameKeys(left, right))) {
    return false;
  }
  return everyPart(attribute, left, (child, part, step) => equivalent(child, part, partAt(right, step), how));
}

export function sameKeys(left: object, right: object): boolean {
  const keys = Object.keys(left);
  return keys.length === Object.keys(right).length && keys.every((key) => Object.hasOwn(right, key));
}

/** By the attribute's `equals`. */
export function declaredEqual(attribute: Attribute, left: Value, right: Value): boolean {
  if (!attribute.equals || hasUnknown(left) || hasUnknown(right)) return false;
  try {
    return attribute.equals(toHandler(attribute, left) as never, toHandler(attribute, right) as never);
  } catch {
    // A value that the function cannot parse is not equal, and must not cost a new object its state.
    return false;
  }
}
