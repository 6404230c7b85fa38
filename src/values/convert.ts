import { parseNumber } from "./number.js";
import { anyElement, type Path, type Report } from "./path.js";
import { mapRecord } from "./record.js";
import { describeType, innerType, type Type } from "./type.js";
import { Unknown } from "./unknown.js";
import { Dynamic, field, isFields, isNumber, isValues, type Value } from "./value.js";

/** Terraform's conversions among strings, numbers and bools. Undefined where there is none. */
export function convertPrimitive(value: unknown, to: "string" | "number" | "bool"): Value | undefined {
  if (to === "number") {
    if (typeof value === "string") return parseNumber(value);
    return isNumber(value) && !Number.isNaN(value) ? value : undefined;
  }
  if (to === "bool") {
    if (value === "true" || value === "false") return value === "true";
    return typeof value === "boolean" ? value : undefined;
  }
  if (typeof value === "string") return value;
  return isNumber(value) || typeof value === "boolean" ? String(value) : undefined;
}

/** Converts as Terraform would for an attribute of the wanted type. What does not fit becomes unknown. */
export function convert(value: Value, from: Type, to: Type, path: Path, report: Report): Value {
  if (to === "dynamic") return from === "dynamic" ? value : new Dynamic(from, value);
  if (value instanceof Dynamic) return convert(value.value, value.type, to, path, report);
  if (value === null || value === Unknown) return value;
  const inner = (item: Value, step: string | number): Value =>
    convert(
      item,
      innerType(from, step),
      innerType(to, step),
      [...path, to[0] === "set" ? anyElement : step],
      report,
    );

  if (typeof to === "string") {
    const converted = convertPrimitive(value, to);
    if (converted !== undefined) return converted;
  } else if (isValues(value)) {
    const fits = to[0] === "tuple" ? to[1].length === value.length : to[0] === "list" || to[0] === "set";
    if (fits) return value.map(inner);
  } else if (isFields(value) && to[0] === "map") {
    return mapRecord(value, inner);
  } else if (isFields(value) && to[0] === "object") {
    for (const name of Object.keys(value)) {
      if (Object.hasOwn(to[1], name)) continue;
      report([...path, name], `is not expected here; the choices are ${Object.keys(to[1]).join(", ")}`);
    }
    return mapRecord(to[1], (_type, name) => inner(field(value, name), name));
  }
  report(path, `must be ${describeType(to)}`);
  return Unknown;
}
