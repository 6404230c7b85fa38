import type { Attribute, Kind } from "../../schema/attribute.js";
import { toHandler } from "../../schema/to-handler.js";
import { everyPart } from "../../schema/walk.js";
import { canonicalNumber, type ExactNumber, toBigInt } from "../../values/number.js";
import { Unknown } from "../../values/unknown.js";
import { bare, Dynamic, field, isFields, isNumber, isValues, type Value } from "../../values/value.js";
import type { Blank } from "./comparison.js";

/**
 * Tells numbers apart as far as a handler can: those of `t.number()` and all fractions as doubles, and other whole
 * numbers exactly.
 */
export function numberHash(value: number | ExactNumber, kind?: Kind): string {
  if (Number.isSafeInteger(value)) return String(value);
  return kind === "number" || toBigInt(value) === undefined ? String(Number(value)) : canonicalNumber(value);
}

/**
 * A dynamic value as a handler sees it: without its types. Empty for null and empty values.
 * Keys with such a value are left out, unless `keepsEmpty` is set and the value is not null.
 */
export function dynamicHash(value: Value, keepsEmpty = false): string {
  if (value instanceof Dynamic) return dynamicHash(value.value, keepsEmpty);
  if (value === null || value === "") return "";
  if (typeof value === "string") return `${value.length}"${value}`;
  if (isNumber(value)) return numberHash(value);
  if (isValues(value)) {
    return value.length === 0 ? "" : `[${value.map((part) => dynamicHash(part, keepsEmpty)).join()}]`;
  }
  if (!isFields(value)) return String(value);
  const parts = Object.entries(value).flatMap(([key, part]) => {
    const hash = dynamicHash(part, keepsEmpty);
    return hash === "" && (!keepsEmpty || bare(part) === null) ? [] : `${key.length}"${key}${hash}`;
  });
  return parts.length === 0 ? "" : `{${parts.sort().join()}}`;
}

/**
 * Text by which equal values find each other, or undefined if part of the value is blank.
 * A loose hash is the same for all equivalent values; a strict one only for those spelled alike.
 */
export function hash(attribute: Attribute, given: Value, blank: Blank, loose: boolean): string | undefined {
  const value = bare(given);
  if (blank(attribute, value)) return undefined;
  if (value === Unknown) return "?";
  if (loose && attribute.equals) {
    const { canonical } = attribute.equals;
    return canonical ? canonical((value === null ? "" : toHandler(attribute, value)) as never) : undefined;
  }
  if (value === null) return loose ? "" : "null";
  if (loose && attribute.shape) return undefined;
  if (isNumber(value)) return numberHash(value, attribute.kind);
  if (value instanceof Dynamic || !(isValues(value) || isFields(value))) return dynamicHash(value);

  const parts: string[] = [];
  const whole = everyPart(attribute, value, (child, part, step) => {
    const inner = hash(child, part, blank, loose);
    if (inner !== "" || attribute.kind !== "object") {
      parts.push(`${attribute.kind === "set" ? "" : step}=${inner}`);
    }
    return inner !== undefined;
  });
  if (!whole) return undefined;
  return parts.length === 0 ? "" : `(${parts.sort().join()})`;
}

/** One hash for each leaf of an element, so that a blank one does not spoil the others. */
export function hashColumns(
  attribute: Attribute,
  value: Value,
  blank: Blank,
  loose: boolean,
): (string | undefined)[] {
  const columns: (string | undefined)[] = [];
  const visit = (current: Attribute, part: Value, hidden: boolean): void => {
    if (current.kind !== "object") {
      columns.push(hidden ? undefined : hash(current, part, blank, loose));
      return;
    }
    const hiddenInside = hidden || blank(current, part) || (loose && current.equals !== undefined);
    for (const name in current.attributes)
      visit(current.attributes[name] as Attribute, field(part, name), hiddenInside);
  };
  visit(attribute, value, false);
  return columns;
}
