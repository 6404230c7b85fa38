import { isIP } from "node:net";
import { durationForms, tryParseDuration } from "./duration.js";

/** A test of one known value. */
export interface Check<T> {
  /** For the documentation, as a phrase such as "must be even". */
  readonly description?: string;
  /** Returns such a phrase to refuse the value. */
  readonly test: (value: T) => string | undefined;
}

function must<T>(requirement: string, holds: (value: T) => boolean): Check<T> {
  const description = `must ${requirement}`;
  return { description, test: (value) => (holds(value) ? undefined : description) };
}

type Numeric = number | bigint;

/** Refuses a number below the minimum. */
export function atLeast(minimum: Numeric): Check<Numeric> {
  return must(`be at least ${minimum}`, (value) => value >= minimum);
}

/** Refuses a number above the maximum. */
export function atMost(maximum: Numeric): Check<Numeric> {
  return must(`be at most ${maximum}`, (value) => value <= maximum);
}

/** Refuses a number outside a range. Both ends are allowed. */
export function between(minimum: Numeric, maximum: Numeric): Check<Numeric> {
  return must(`be between ${minimum} and ${maximum}`, (value) => value >= minimum && value <= maximum);
}

type Sized = string | readonly unknown[] | Readonly<Record<string, unknown>>;

function lengthOf(value: Sized): number {
  if (typeof value !== "string") return Array.isArray(value) ? value.length : Object.keys(value).length;
  let characters = 0;
  for (const _character of value) characters++;
  return characters;
}

/** Refuses a string with too few characters, or a collection with too few elements. */
export function minLength(minimum: number): Check<Sized> {
  const requirement = minimum === 1 ? "not be empty" : `have a length of at least ${minimum}`;
  return must(requirement, (value) => lengthOf(value) >= minimum);
}

/** Refuses a string with too many characters, or a collection with too many elements. */
export function maxLength(maximum: number): Check<Sized> {
  return must(`have a length of at most ${maximum}`, (value) => lengthOf(value) <= maximum);
}

/**
 * Refuses text that the pattern does not match. `meaning` says what it accepts, such as "lower-case letters".
 * A pattern that is a string is read as JSON Schema reads it, with the flag `u`.
 */
export function matches(pattern: RegExp | string, meaning?: string): Check<string> {
  return must(
    meaning ? `be ${meaning}` : `match ${pattern}`,
    (value) => value.search(typeof pattern === "string" ? new RegExp(pattern, "u") : pattern) >= 0,
  );
}

/** Refuses any value but these. `t.enum` does the same, and also narrows the type. */
export function oneOf(values: readonly (string | number)[]): Check<string | number> {
  const choices = values.map((value) => JSON.stringify(value)).join(", ");
  return must(`be one of ${choices}`, (value) => values.includes(value));
}

/** Refuses all but an absolute URL with a host. The schemes are http and https unless others are given. */
export function url({ schemes = ["http", "https"] }: { schemes?: readonly string[] } = {}): Check<string> {
  const starts = schemes.map((scheme) => `${scheme}://`);
  return must(`be a URL that starts with ${starts.join(" or ")}`, (value) => {
    const start = value.trimStart().toLowerCase();
    return (
      starts.some((allowed) => start.startsWith(allowed)) && URL.canParse(value) && new URL(value).host !== ""
    );
  });
}

/** Refuses all but an IPv4 or IPv6 range in CIDR notation. */
export function cidr(): Check<string> {
  return must('be an address range such as "10.0.0.0/16" or "fd00::/64"', (value) => {
    const [, address = "", prefix] = /^([^/%]+)\/(0|[1-9]\d{0,2})$/.exec(value) ?? [];
    const version = isIP(address);
    return version !== 0 && Number(prefix) <= (version === 4 ? 32 : 128);
  });
}

/** Refuses all but a duration such as "1h30m", which `parseDuration` reads. */
export function duration(): Check<string> {
  return must(`be ${durationForms}`, (value) => tryParseDuration(value) !== undefined);
}

/** Refuses text that is not JSON. */
export function json(): Check<string> {
  return must("be valid JSON", (value) => {
    try {
      JSON.parse(value);
      return true;
    } catch {
      return false;
    }
  });
}
