import { convert, convertPrimitive } from "./convert.js";
import { parseNumber } from "./number.js";
import { type Path, throwProblem } from "./path.js";
import { getOwn, isRecord, mapRecord } from "./record.js";
import { checkDepth, describeType, innerType, parseType, type Type } from "./type.js";
import { Dynamic, type Value } from "./value.js";

// A lone surrogate cannot occur in Terraform's strings, so it can mark numbers that were quoted here.
const mark = "\ud800";

/** Like `JSON.parse`, but a number that would be rounded keeps its digits. `toNumber` is given each long one. */
export function parseExactJson(json: string, toNumber: (text: string) => unknown = parseNumber): unknown {
  let inString = false;
  let marked = false;
  const quoted = json.replace(/\\.|"|-?\d[\d.]{15}[\d.eE+-]*/g, (token) => {
    if (token === '"') inString = !inString;
    if (inString || token === '"') return token;
    marked = true;
    return `"${mark}${token}"`;
  });
  const revive = (_key: string, value: unknown): unknown =>
    typeof value === "string" && value.startsWith(mark) ? toNumber(value.slice(1)) : value;
  try {
    return JSON.parse(quoted, marked ? revive : undefined);
  } catch {
    // The parser's own message quotes the text, which holds secrets.
    throw new Error("The stored value is not valid JSON.");
  }
}

/** Reads stored state as leniently as Go providers do: missing attributes are null, others are ignored. */
export function fromJson(json: unknown, type: Type, path: Path = []): Value {
  if (json === null || json === undefined) return null;
  checkDepth(path.length);
  const inner = (item: unknown, step: string | number): Value =>
    fromJson(item, innerType(type, step), [...path, step]);

  if (type === "dynamic") {
    if (isRecord(json) && "type" in json) {
      const concrete = parseType(json.type);
      return concrete === "dynamic" ? null : new Dynamic(concrete, fromJson(json.value, concrete, path));
    }
  } else if (typeof type === "string") {
    const converted = convertPrimitive(typeof json === "bigint" ? String(json) : json, type);
    if (converted !== undefined) return converted;
  } else if (type[0] === "boxed") {
    return convert(fromJson(json, "dynamic", path), "dynamic", type[1], path, () => {});
  } else if (type[0] === "object") {
    if (isRecord(json)) return mapRecord(type[1], (_type, name) => inner(getOwn(json, name), name));
  } else if (type[0] === "map") {
    if (isRecord(json)) return mapRecord(json, inner);
  } else if (Array.isArray(json) && (type[0] !== "tuple" || type[1].length === json.length)) {
    return json.map(inner);
  }
  throwProblem(path, `is not ${type === "dynamic" ? "a value with its type" : describeType(type)}`);
  return null;
}
