import { ExactNumber } from "./number.js";
import { getOwn, isRecord } from "./record.js";
import type { Type } from "./type.js";
import { Unknown } from "./unknown.js";

/** What a slot of type `dynamic` holds: a value together with its concrete type. */
export class Dynamic {
  constructor(
    readonly type: Type,
    readonly value: Value,
  ) {}
}

/** A Terraform value. Lists, sets and tuples are arrays; maps and objects are records. Never mutated. */
export type Value = null | Unknown | string | boolean | number | ExactNumber | Dynamic | Values | Fields;
export type Values = readonly Value[];
export interface Fields {
  readonly [name: string]: Value;
}

export function isNumber(value: unknown): value is number | ExactNumber {
  return typeof value === "number" || value instanceof ExactNumber;
}

export function isValues(value: Value): value is Values {
  return Array.isArray(value);
}

export function isFields(value: Value): value is Fields {
  return isRecord(value) && !(value instanceof ExactNumber) && !(value instanceof Dynamic);
}

/** Sees through the wrapper of a typed null or unknown, which must otherwise be passed on as it came. */
export function bare(value: Value): Value {
  return value instanceof Dynamic && (value.value === null || value.value === Unknown) ? value.value : value;
}

/** An attribute or map element. Everything inside null is null, and inside an unknown, unknown. */
export function field(value: Value, name: string): Value {
  if (value === Unknown) return Unknown;
  return isFields(value) ? (getOwn(value, name) ?? null) : null;
}

export function elements(value: Value): Values {
  return isValues(value) ? value : [];
}

export function hasUnknown(value: Value): boolean {
  if (typeof value !== "object" || value === null) return value === Unknown;
  if (value instanceof Dynamic) return hasUnknown(value.value);
  if (value instanceof ExactNumber) return false;
  return (isValues(value) ? value : Object.values(value)).some(hasUnknown);
}
