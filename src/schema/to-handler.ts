import { convert } from "../values/convert.js";
import { toBigInt } from "../values/number.js";
import type { Path, Report } from "../values/path.js";
import { toPlain } from "../values/plain.js";
import { mapRecord } from "../values/record.js";
import { Unknown } from "../values/unknown.js";
import { bare, field, hasUnknown, isFields, isNumber, isValues, type Value } from "../values/value.js";
import { type Attribute, entriesOf, typeOf } from "./attribute.js";
import { defaultOf } from "./defaults.js";
import { childAt, type Step } from "./walk.js";

/** A dynamic value as a value of its declared shape. */
export function inShape(shape: Attribute, value: Value, path: Path = [], report: Report = () => {}): Value {
  return convert(value, "dynamic", typeOf(shape), path, report);
}

/** The plain value that handlers see: tidied, and with null as undefined, or as the default where there is one. */
export function toHandler(attribute: Attribute, stored: Value): unknown {
  const value = bare(stored) ?? bare(defaultOf(attribute));
  const plain = plainOf(attribute, value);
  if (!attribute.normalize || value === null || hasUnknown(value)) return plain;
  try {
    return attribute.normalize(plain as never);
  } catch {
    // A value that cannot be tidied is left for the checks to refuse, and must not make a state unreadable.
    return plain;
  }
}

function plainOf(attribute: Attribute, value: Value): unknown {
  if (value === null) return undefined;
  if (value === Unknown) return value;
  if (attribute.shape) return toHandler(attribute.shape, inShape(attribute.shape, value));
  if (attribute.kind === "dynamic") return toPlain(value);
  if (isNumber(value)) return (attribute.kind === "bigint" ? toBigInt(value) : undefined) ?? Number(value);
  if (attribute.kind === "object") {
    const object: Record<string, unknown> = {};
    for (const [name, child] of entriesOf(attribute)) {
      const plain = toHandler(child, field(value, name));
      if (plain !== undefined && !child.hidden) object[name] = plain;
    }
    return object;
  }
  const part = (item: Value, step: Step): unknown => {
    const child = childAt(attribute, step);
    return child && toHandler(child, item);
  };
  if (isValues(value)) return value.map(part);
  return isFields(value) ? mapRecord(value, part) : value;
}
