// The limits that a schema puts on a value, in one form for all three versions.
import type { Value } from "../model.js";
import { type Json, listAt } from "../read/parse.js";

/** What a value must keep to. */
export interface Constraints {
  readonly choices?: readonly (string | number)[] | undefined;
  readonly minimum?: number | undefined;
  readonly maximum?: number | undefined;
  /** Bounds that are themselves refused. */
  readonly above?: number | undefined;
  readonly below?: number | undefined;
  readonly minLength?: number | undefined;
  readonly maxLength?: number | undefined;
  readonly pattern?: string | undefined;
}

/** A bound that a number cannot hold exactly is only that of the type. */
const bound = (value: unknown): number | undefined =>
  typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : undefined;

/** Whether JavaScript reads a pattern as its author meant it. */
export function isPortable(pattern: unknown): pattern is string {
  if (typeof pattern !== "string" || /^\/.*\/\w*$|\[:\w+:\]/.test(pattern)) return false;
  try {
    return Boolean(new RegExp(unescaped(pattern), "u"));
  } catch {
    return false;
  }
}

/** Other languages allow any punctuation to be escaped, which the flag `u` does not. */
const unescaped = (pattern: string): string =>
  pattern.replace(/\\(.)/gs, (all, mark: string) =>
    mark === "-" ? "\\x2d" : /[!"#%&',:;<=>@_`~ ]/.test(mark) ? mark : all,
  );

/** The constraints that apply to a value of this kind. */
export function constraintsOf(kind: Value["kind"], facts: Json = {}): Constraints {
  const values = [...new Set(listAt(facts.enum).filter((value) => value !== null))];
  if (kind === "string") {
    return {
      choices: values.length > 0 ? [...new Set(values.map(String))] : undefined,
      minLength: bound(facts.minLength) || undefined,
      maxLength: bound(facts.maxLength),
      pattern: isPortable(facts.pattern) ? unescaped(facts.pattern) : undefined,
    };
  }
  if (kind === "list" || kind === "set")
    return { minLength: bound(facts.minItems) || undefined, maxLength: bound(facts.maxItems) };
  if (kind === "map")
    return { minLength: bound(facts.minProperties) || undefined, maxLength: bound(facts.maxProperties) };
  if (kind !== "integer" && kind !== "number" && kind !== "bigint") return {};
  const numbers = values.flatMap((value) => bound(value) ?? []);
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum } = facts;
  return {
    choices:
      kind !== "bigint" && numbers.length > 0 && numbers.length === values.length ? numbers : undefined,
    minimum: exclusiveMinimum === true ? undefined : bound(minimum),
    maximum: exclusiveMaximum === true ? undefined : bound(maximum),
    above: bound(exclusiveMinimum === true ? minimum : exclusiveMinimum),
    below: bound(exclusiveMaximum === true ? maximum : exclusiveMaximum),
  };
}

/**
 * Whether a string, number or boolean keeps to a schema, as defaults and examples often do not. Text under a
 * pattern is never taken: a pattern is code that may run for ever.
 */
export function allows(kind: Value["kind"], facts: Json, value: unknown): boolean {
  const {
    choices,
    minimum = -Infinity,
    maximum = Infinity,
    above = -Infinity,
    below = Infinity,
    minLength = 0,
    maxLength = Infinity,
    pattern,
  } = constraintsOf(kind, facts);
  if (choices && !choices.some((choice) => choice === value)) return false;
  if (typeof value === "string")
    return kind === "string" && !pattern && [...value].length >= minLength && [...value].length <= maxLength;
  if (typeof value !== "number") return kind === "boolean" && typeof value === "boolean";
  const fitsKind = kind === "number" || (kind === "integer" && Number.isSafeInteger(value));
  return fitsKind && value >= minimum && value <= maximum && value > above && value < below;
}
