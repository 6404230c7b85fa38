import { spelling, type Tree } from "../tree.js";
import { parsed } from "./scalars.js";
import { forgotten, optional, type Shape } from "./shape.js";

const SECOND = 10n ** 9n;
const NANOSECONDS = new Map([
  ["h", 3600n * SECOND],
  ["m", 60n * SECOND],
  ["s", SECOND],
  ["ms", 10n ** 6n],
  ["µs", 1000n],
  ["μs", 1000n],
  ["us", 1000n],
  ["ns", 1n],
]);

/** A duration, respelled as Go prints it: `90m` is `1h30m0s`. */
export const duration: Shape = parsed(
  'a duration such as "8h"',
  (text) => {
    if (/^\+?0$/.test(text)) return "0s";
    if (!/^[-+]?((\d{1,19}(\.\d{0,19})?|\.\d{1,19})([nuµμm]?s|m|h))+$/.test(text)) return undefined;
    let total = 0n;
    for (const [, whole = "", fraction = "", unit = ""] of text.matchAll(/(\d*)\.?(\d*)([a-zµμ]+)/g)) {
      total += (BigInt(whole + fraction) * (NANOSECONDS.get(unit) ?? 0n)) / 10n ** BigInt(fraction.length);
    }
    if (total >= 2n ** 63n) return undefined;
    return total === 0n ? "0s" : `${text.startsWith("-") ? "-" : ""}${spellDuration(total)}`;
  },
  "0s",
);

function spellDuration(nanoseconds: bigint): string {
  const decimal = (amount: bigint, places: number): string => {
    const digits = String(amount).padStart(places + 1, "0");
    return `${digits.slice(0, -places)}.${digits.slice(-places)}`.replace(/\.?0*$/, "");
  };
  if (nanoseconds < 1000n) return `${nanoseconds}ns`;
  if (nanoseconds < 10n ** 6n) return `${decimal(nanoseconds, 3)}µs`;
  if (nanoseconds < SECOND) return `${decimal(nanoseconds, 6)}ms`;
  const minutes = nanoseconds / (60n * SECOND);
  const larger = `${minutes >= 60n ? `${minutes / 60n}h` : ""}${minutes > 0n ? `${minutes % 60n}m` : ""}`;
  return `${larger}${decimal(nanoseconds % (60n * SECOND), 9)}s`;
}

const PREFIXES = ["", "k", "M", "G", "T", "P", "E"];

function bytesIn(text: string): number | undefined {
  const [, amount = "", prefix = "", binary] =
    /^([\d.,]+)\s*(?:([kmgtpe])(i)?)?b?$/i.exec(text.trimEnd()) ?? [];
  const power = PREFIXES.findIndex((known) => known.toLowerCase() === prefix.toLowerCase());
  const bytes = Math.floor(
    Number(amount.replaceAll(",", "") || Number.NaN) * (binary ? 1024 : 1000) ** power,
  );
  return bytes < 2 ** 64 ? bytes : undefined;
}

const A_SIZE = 'a size such as "10 GB"';

/** A partition's size, respelled as Talos prints it: in decimal units where they are short and exact. */
export const partitionSize: Shape = parsed(
  A_SIZE,
  (text) => {
    const bytes = bytesIn(text);
    if (!bytes || bytes % 1000 !== 0) return bytes;
    const power = Math.floor(Math.log10(bytes) / 3);
    const scaled = bytes / 1000 ** power;
    const short = `${scaled.toFixed(scaled < 10 ? 1 : 0)} ${PREFIXES[power]}B`;
    return bytesIn(short) === bytes ? short : bytes;
  },
  0,
);

export const sizeCondition: Shape = optional(
  parsed('a size such as "4GB" or "> 1TB"', (text) =>
    bytesIn(text.trim().replace(/^([<>]=?|==)\s*/, "")) === undefined ? undefined : text.trim(),
  ),
);

const isByteSize = (text: string): boolean => text === "" || bytesIn(text.replace(/^-/, "")) !== undefined;
const isPercentage = (value: Tree): boolean =>
  Number(/^-?(\d+(?:\.\d*)?|\.\d+)%$/.exec(spelling(value) ?? "")?.[1]) <= 100;

/** A volume's size, which keeps its spelling. */
export const byteSize: Shape = forgotten(parsed(A_SIZE, (text) => (isByteSize(text) ? text : undefined)));

export const sizeOrPercentage: Shape = {
  ...parsed(`${A_SIZE} or "50%"`, (text) => (isByteSize(text) || isPercentage(text) ? text : undefined)),
  // Talos holds both at once, and then writes the bytes.
  merge: (old, patch) => (old !== "" && isPercentage(patch) && !isPercentage(old) ? old : patch),
};
