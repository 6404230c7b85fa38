// What each kind of shape does at run time.
import type { Path } from "../../values/path.js";
import { getOwn, isRecord, mapRecord, setOwn } from "../../values/record.js";
import { mismatch, Node } from "./shape.js";

/** `convert` gives nothing for a value of another type. */
function leaf(expected: string, convert: (json: unknown) => unknown): Node {
  const decode = (json: unknown, path: Path): unknown => convert(json) ?? mismatch(expected, json, path);
  return new Node({ expected, decode, encode: (value) => value });
}

const when =
  (fits: (json: unknown) => boolean) =>
  (json: unknown): unknown =>
    fits(json) ? json : undefined;

/** The shapes that have no parts, by the names that attributes have for them too. */
export const leaves = {
  string: leaf(
    "a string",
    when((json) => typeof json === "string"),
  ),
  boolean: leaf(
    "a boolean",
    when((json) => typeof json === "boolean"),
  ),
  number: leaf(
    "a number",
    when((json) => typeof json === "number"),
  ),
  integer: leaf("a whole number", when(Number.isSafeInteger)),
  bigint: leaf("a whole number", (json) =>
    typeof json === "bigint" || Number.isSafeInteger(json) ? BigInt(json as number) : undefined,
  ),
  dynamic: leaf("there", (json) => json),
};

/** One of some strings. */
export function enumNode(values: readonly unknown[]): Node {
  const expected = values.map((value) => JSON.stringify(value)).join(" or ");
  return leaf(
    expected,
    when((json) => values.includes(json)),
  );
}

/** An array. */
export function listNode(element: Node): Node {
  const expected = "a list";
  return new Node({
    expected,
    decode: (json, path) =>
      Array.isArray(json)
        ? json.map((item, index) => element.readAt(item, [...path, index]))
        : mismatch(expected, json, path),
    encode: (value) => (value as unknown[]).map((item) => element.write(item) ?? null),
  });
}

/** An object whose keys are data, and so are never renamed. */
export function mapNode(element: Node): Node {
  return new Node({
    expected: "an object",
    decode: (json, path) =>
      mapRecord(record(json, path), (item, key) => element.readAt(item, [...path, key])),
    encode: (value) => mapRecord(value as Record<string, unknown>, (item) => element.write(item) ?? null),
  });
}

/** A value that is the one member of interest in an object. */
export function withinNode(name: string, inner: Node): Node {
  return new Node({
    expected: "an object",
    decode: (json, path) => inner.readAt(getOwn(record(json, path), name), [...path, name]),
    encode: (value) => ({ [name]: inner.write(value) }),
  });
}

/** An object with declared members, each of which has a place in the JSON. */
export function objectNode(fields: Readonly<Record<string, Node>>): Node {
  const decode = (json: unknown, path: Path): unknown => {
    const whole = record(json, path);
    const result: Record<string, unknown> = {};
    for (const [name, field] of Object.entries(fields)) {
      let [part, place]: [unknown, Path] = [whole, path];
      for (const step of field.parts.place ?? [name]) {
        part = part === undefined || part === null ? undefined : getOwn(record(part, place), step);
        place = [...place, step];
      }
      const value = field.readAt(part, place);
      if (value !== undefined) setOwn(result, name, value);
    }
    return result;
  };
  const encode = (value: unknown): unknown =>
    assemble(fields, (field, name) => field.write(getOwn(value as Record<string, unknown>, name)));
  return new Node({ expected: "an object", decode, encode, fields });
}

/** Puts the JSON of each member, unless it is `undefined`, in its place. */
export function assemble(
  fields: Readonly<Record<string, Node>>,
  jsonOf: (field: Node, name: string) => unknown,
): Record<string, unknown> {
  let whole: unknown = {};
  for (const [name, field] of Object.entries(fields)) {
    const json = jsonOf(field, name);
    const place = field.parts.place ?? [name];
    if (json === undefined || (place.length === 0 && !isRecord(json))) continue;
    whole = merge(
      whole,
      place.reduceRight((inner: unknown, step) => ({ [step]: inner }), json),
    );
  }
  return whole as Record<string, unknown>;
}

function merge(earlier: unknown, later: unknown): unknown {
  if (!isRecord(earlier) || !isRecord(later)) return later;
  return { ...earlier, ...mapRecord(later, (part, key) => merge(getOwn(earlier, key), part)) };
}

function record(json: unknown, path: Path): Record<string, unknown> {
  return isRecord(json) ? json : mismatch("an object", json, path);
}
