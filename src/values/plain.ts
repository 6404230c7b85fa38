// Dynamic values without a shape, to and from the plain data that handlers work with.
import { ExactNumber, fromBigInt, toBigInt } from "./number.js";
import type { Path, Report } from "./path.js";
import { isRecord, mapRecord, setOwn } from "./record.js";
import { maxDepth, type Type } from "./type.js";
import { Unknown } from "./unknown.js";
import { Dynamic, isFields, isValues, type Value } from "./value.js";

export function toPlain(value: Value): unknown {
  if (value instanceof Dynamic) return toPlain(value.value);
  if (value instanceof ExactNumber) return toBigInt(value) ?? Number(value);
  if (isValues(value)) return value.map(toPlain);
  return isFields(value) ? mapRecord(value, toPlain) : (value ?? undefined);
}

/** Arrays become tuples and records become objects, as the same literals do in HCL. */
export function fromPlain(plain: unknown, path: Path, report: Report): Value {
  const { type, value } = infer(plain, path, report);
  return type === "dynamic" ? value : new Dynamic(type, value);
}

function infer(plain: unknown, path: Path, report: Report): { type: Type; value: Value } {
  if (plain === null || plain === undefined) return { type: "dynamic", value: null };
  if (plain === Unknown) return { type: "dynamic", value: Unknown };
  if (typeof plain === "string") return { type: "string", value: normalize(plain) };
  if (typeof plain === "boolean") return { type: "bool", value: plain };
  if (plain instanceof ExactNumber) return { type: "number", value: plain };
  if (typeof plain === "bigint") return { type: "number", value: fromBigInt(plain) };
  if (typeof plain === "number" && Number.isFinite(plain)) return { type: "number", value: plain };
  if (path.length >= maxDepth / 2) {
    throw new Error(`A dynamic value refers to itself, or is nested more than ${maxDepth / 2} levels deep.`);
  }
  if (Array.isArray(plain)) {
    const items = Array.from(plain, (item, index) => infer(item, [...path, index], report));
    return { type: ["tuple", items.map(({ type }) => type)], value: items.map(({ value }) => value) };
  }
  if (isPlainRecord(plain)) {
    const items = mapKeysNormalized(plain, (item, key) => infer(item, [...path, key], report));
    return {
      type: ["object", mapRecord(items, ({ type }) => type)],
      value: mapRecord(items, ({ value }) => value),
    };
  }
  report(path, "must be a string, finite number, boolean, array or plain object");
  return { type: "dynamic", value: null };
}

/** A Date or a Map has no own keys, and would otherwise pass for an empty record. */
export function isPlainRecord(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && Object.prototype.toString.call(value) === "[object Object]";
}

/** Terraform holds every string and key in this Unicode form, and as UTF-8, which has no lone surrogates. */
export function normalize(text: string): string {
  return text.toWellFormed().normalize("NFC");
}

export function mapKeysNormalized<T>(
  record: Readonly<Record<string, unknown>>,
  transform: (value: unknown, key: string) => T | undefined,
): Record<string, T> {
  const result: Record<string, T> = {};
  for (const [key, item] of Object.entries(record)) {
    const value = transform(item, key);
    if (value !== undefined) setOwn(result, normalize(key), value);
  }
  return result;
}
