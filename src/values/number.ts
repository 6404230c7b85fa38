/** A number that a JavaScript `number` would round, such as 1/3 or 2^53 + 1, with its digits kept. */
export class ExactNumber {
  constructor(readonly text: string) {}

  valueOf(): number {
    return Number(this.text);
  }

  toString(): string {
    return this.text;
  }
}

interface Decimal {
  /** Signed, without leading or trailing zeros; empty for zero. */
  digits: string;
  exponent: number;
}

const maxExponent = 10_000;

function parseDecimal(text: string): Decimal | undefined {
  const match = /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,9}))?$/.exec(text);
  const [, sign, whole = "", fraction = "", power = "0"] = match ?? [];
  if (whole + fraction === "") return undefined;
  const padded = (whole + fraction).replace(/^0+/, "");
  let end = padded.length;
  while (padded[end - 1] === "0") end--;
  if (end === 0) return { digits: "", exponent: 0 };
  const exponent = Number(power) - fraction.length + padded.length - end;
  if (Math.abs(exponent) > maxExponent) return undefined;
  return { digits: (sign === "-" ? "-" : "") + padded.slice(0, end), exponent };
}

/** One spelling for each number, whatever form it arrived in. */
export function canonicalNumber(value: number | ExactNumber): string {
  const decimal = parseDecimal(String(value));
  return decimal ? `${decimal.digits}e${decimal.exponent}` : String(value);
}

export function parseNumber(text: string): number | ExactNumber | undefined {
  if (!parseDecimal(text)) return undefined;
  const exact = new ExactNumber(text);
  const rounded = Number(text);
  return canonicalNumber(rounded) === canonicalNumber(exact) ? rounded : exact;
}

export function fromBigInt(value: bigint): number | ExactNumber {
  const rounded = Number(value);
  return Number.isSafeInteger(rounded) ? rounded : new ExactNumber(value.toString());
}

/** Undefined unless the number is whole. */
export function toBigInt(value: number | ExactNumber): bigint | undefined {
  const decimal = parseDecimal(String(value));
  if (!decimal || decimal.exponent < 0) return undefined;
  return BigInt(decimal.digits) * 10n ** BigInt(decimal.exponent);
}
