// JSON whose whole numbers keep their digits, since a rounded ID names another object.
import { randomUUID } from "node:crypto";
import { parseExactJson } from "../values/json.js";

function toNumber(text: string): number | bigint {
  return /^-?\d+$/.test(text) && !Number.isSafeInteger(Number(text)) ? BigInt(text) : Number(text);
}

/**
 * Gives `undefined` if the text is not JSON: the parser's own error would quote it. A whole number that a
 * `number` cannot hold becomes a `bigint`.
 */
export function parseJson(text: string): unknown {
  try {
    return /(^|[\s:,[-])\d{16}/.test(text) ? parseExactJson(text.trim(), toNumber) : JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}

/** Like `JSON.stringify`, but writes a `bigint` as a number. */
export function toJson(value: unknown): string {
  let mark: string | undefined;
  const text = JSON.stringify(value, (_key, part: unknown) => {
    if (typeof part !== "bigint") return part;
    mark ??= randomUUID();
    return `${mark}${part}`;
  });
  return mark ? text.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1") : text;
}
