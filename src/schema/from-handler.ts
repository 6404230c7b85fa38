import { distinct } from "../values/fingerprint.js";
import { ExactNumber, fromBigInt } from "../values/number.js";
import type { Path, Report } from "../values/path.js";
import { fromPlain, isPlainRecord, mapKeysNormalized, normalize } from "../values/plain.js";
import { isRecord, mapRecord } from "../values/record.js";
import { Unknown } from "../values/unknown.js";
import { Dynamic, hasUnknown, type Value } from "../values/value.js";
import { type Attribute, entriesOf, type Kind, typeOf } from "./attribute.js";
import { childAt, type Step, shownStep } from "./walk.js";

export interface Intake {
  readonly report: Report;
  /** What an attribute becomes when it is left out. Unknown stands for "not said". */
  readonly omitted: null | Unknown;
  /** Attributes that become unknown when they are left out, whatever the others become. */
  readonly keeps?: (attribute: Attribute) => boolean;
  /** Attributes whose value is not looked at, and becomes unknown. */
  readonly ignores?: (attribute: Attribute) => boolean;
}

const expectations: Readonly<Record<Kind, string>> = {
  string: "a string",
  number: "a finite number",
  integer: "a whole number",
  bigint: "a bigint",
  boolean: "a boolean",
  list: "an array",
  set: "an array",
  tuple: "an array with one element for each of the tuple's",
  map: "a plain object",
  object: "an object",
  dynamic: "plain data",
};

/** Takes in what a handler gave. A value of the wrong type is reported, and becomes unknown. */
export function fromHandler(attribute: Attribute, plain: unknown, path: Path, intake: Intake): Value {
  if (plain === null || plain === undefined) return absent(attribute, path, intake);
  if (plain === Unknown) return Unknown;
  const value = take(attribute, plain, path, intake);
  if (value !== undefined) return value;
  intake.report(path, `must be ${expectations[attribute.kind]}, not ${describe(plain)}`);
  return Unknown;
}

function describe(plain: unknown): string {
  if (typeof plain === "number") return String(plain);
  if (typeof plain === "object") return Array.isArray(plain) ? "an array" : "an object";
  return `a ${typeof plain}`;
}

/** Only a single block can be null. */
function absent(attribute: Attribute, path: Path, intake: Intake): Value {
  if (!attribute.block) return null;
  if (attribute.block === "group") return fromHandler(attribute, {}, path, { ...intake, omitted: null });
  if (attribute.kind === "object") return null;
  return attribute.kind === "map" ? {} : [];
}

function take(
  attribute: Attribute,
  plain: NonNullable<unknown>,
  path: Path,
  intake: Intake,
): Value | undefined {
  const { kind, element, shape } = attribute;
  const part = (item: unknown, step: Step): Value => {
    const child = childAt(attribute, step);
    return child ? fromHandler(child, item, [...path, shownStep(attribute, step)], intake) : null;
  };
  switch (kind) {
    case "string":
      return typeof plain === "string" ? normalize(plain) : undefined;
    case "boolean":
      return typeof plain === "boolean" ? plain : undefined;
    case "number":
    case "integer":
    case "bigint":
      if (plain instanceof ExactNumber) return plain;
      if (typeof plain === "bigint") return fromBigInt(plain);
      // State is JSON, and Terraform fails to save all of it over one infinity.
      if (typeof plain !== "number" || !Number.isFinite(plain)) return undefined;
      return kind === "number" || Number.isInteger(plain) ? plain : undefined;
    case "dynamic":
      if (!shape) return fromPlain(plain, path, intake.report);
      return new Dynamic(
        typeOf(shape),
        fromHandler(shape, plain, path, { report: intake.report, omitted: null }),
      );
    case "object":
      if (!isRecord(plain)) return undefined;
      return mapRecord(attribute.attributes, (child, name) => {
        if (intake.ignores?.(child)) return Unknown;
        // Getters of a class count, but not what every object inherits.
        const item = name in Object.prototype && !Object.hasOwn(plain, name) ? undefined : plain[name];
        const omitted = intake.keeps?.(child) ? Unknown : intake.omitted;
        return item === undefined && omitted === Unknown ? Unknown : part(item, name);
      });
    case "map": {
      if (!isPlainRecord(plain)) return undefined;
      const keepsNull = element?.nullable || element?.optional;
      return mapKeysNormalized(plain, (item, key) =>
        item === undefined && !keepsNull ? undefined : part(item, key),
      );
    }
    default: {
      if (!Array.isArray(plain)) return undefined;
      if (kind === "tuple" && plain.length !== entriesOf(attribute).length) return undefined;
      const items = Array.from(plain, part);
      return kind === "set" && element ? distinct(items, typeOf(element), hasUnknown) : items;
    }
  }
}
