import { canonicalNumber } from "./number.js";
import { innerType, type Type } from "./type.js";
import { Dynamic, field, isFields, isNumber, isValues, type Value } from "./value.js";

/** Text that is the same for two values exactly when Terraform would not tell them apart. */
export function fingerprint(value: Value, type: Type): string {
  if (typeof value === "string") return `${value.length}"${value}`;
  if (isNumber(value)) return `#${canonicalNumber(value)}`;
  if (value instanceof Dynamic) {
    return value.value === null ? "null" : `<${typeKey(value.type)}${fingerprint(value.value, value.type)}>`;
  }
  if (isValues(value)) {
    const parts = value.map((element, index) => fingerprint(element, innerType(type, index)));
    return `[${(type[0] === "set" ? parts.sort() : parts).join()}]`;
  }
  if (isFields(value)) {
    const part = (key: string): string =>
      `${key.length}"${key}${fingerprint(field(value, key), innerType(type, key))}`;
    return `{${Object.keys(value).sort().map(part).join()}}`;
  }
  return typeof value === "symbol" ? "?" : String(value);
}

function typeKey(type: Type): string {
  if (typeof type === "string") return type;
  if (type[0] === "tuple") return `(${type[1].map(typeKey).join()})`;
  if (type[0] !== "object") return `${type[0]}(${typeKey(type[1])})`;
  const part = (name: string): string => JSON.stringify(name) + typeKey(innerType(type, name));
  return `{${Object.keys(type[1]).sort().map(part).join()}}`;
}

export function identical(left: Value, right: Value, type: Type): boolean {
  return left === right || fingerprint(left, type) === fingerprint(right, type);
}

/** Drops repeated elements of a set. Elements for which `keep` holds are never merged. */
export function distinct(set: readonly Value[], type: Type, keep: (element: Value) => boolean): Value[] {
  const seen = new Set<string>();
  return set.filter((element) => keep(element) || seen.size < seen.add(fingerprint(element, type)).size);
}
