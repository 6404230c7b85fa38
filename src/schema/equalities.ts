import { parseExactJson } from "../values/json.js";
import { canonicalNumber } from "../values/number.js";
import { isRecord } from "../values/record.js";
import { isNumber } from "../values/value.js";

export interface Equality<T> {
  (left: T, right: T): boolean;
  /** One spelling for all equal values. With it, sets of such values are hashed instead of searched. */
  readonly canonical?: (value: T) => string;
}

type SameText = (left: string, right: string) => boolean;

function sameAfter(canonical: (text: string) => string): SameText {
  return Object.assign((left: string, right: string) => canonical(left) === canonical(right), { canonical });
}

function canonicalJson(json: unknown): string {
  if (isNumber(json)) return canonicalNumber(json);
  if (Array.isArray(json)) return `[${json.map(canonicalJson).join()}]`;
  if (!isRecord(json)) return JSON.stringify(json);
  const members = Object.entries(json).map(([key, item]) => `${JSON.stringify(key)}:${canonicalJson(item)}`);
  return `{${members.sort().join()}}`;
}

/** JSON texts that differ only in white space, the order of keys or the spelling of numbers. */
export const sameJson: SameText = sameAfter((text) => {
  try {
    return canonicalJson(parseExactJson(text));
  } catch {
    return `!${text}`;
  }
});

/** Texts that are equal as they stand. */
export const sameText: SameText = sameAfter((text) => text);

/** Texts that differ only in letter case. */
export const sameIgnoringCase: SameText = sameAfter((text) => text.toLowerCase());

/** What `sameIgnoring` overlooks. */
export interface Ignored {
  readonly case?: boolean;
  /** White space at either end. */
  readonly space?: boolean;
  readonly prefix?: string;
  readonly suffix?: string;
}

/** Texts that differ only in the ways named, as in `sameIgnoring({ case: true, prefix: "#" })`. */
export function sameIgnoring({ prefix = "", suffix = "", ...ignored }: Ignored): SameText {
  return sameAfter((given) => {
    let text = ignored.space ? given.trim() : given;
    if (text.startsWith(prefix)) text = text.slice(prefix.length);
    if (text.endsWith(suffix)) text = text.slice(0, text.length - suffix.length);
    return ignored.case ? text.toLowerCase() : text;
  });
}

/** RFC 3339 timestamps of one instant, whatever their offset and precision. */
export const sameInstant: SameText = sameAfter((text) => {
  const [, day, time, fraction = "", zone] =
    /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d)$/.exec(text.toUpperCase()) ?? [];
  const instant = Date.parse(`${day}T${time}${zone}`);
  // Date keeps only milliseconds, so the fraction is compared as text.
  return zone === undefined || Number.isNaN(instant) ? `!${text}` : `${instant}.${fraction.padEnd(9, "0")}`;
});
