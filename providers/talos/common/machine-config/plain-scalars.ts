/** What Talos's YAML library takes an unquoted scalar for. */
export type Resolved =
  | { readonly type: "string" | "timestamp"; readonly value: string }
  | { readonly type: "boolean"; readonly value: boolean }
  | { readonly type: "integer"; readonly value: number | bigint }
  | { readonly type: "float"; readonly value: number }
  | { readonly type: "null"; readonly value: null };

/** Reads an unquoted scalar as Talos does: YAML 1.2, with the numbers and timestamps of 1.1. */
export function resolve(source: string): Resolved {
  if (/^(true|True|TRUE|false|False|FALSE)$/.test(source))
    return { type: "boolean", value: /^t/i.test(source) };
  if (/^(~|null|Null|NULL|)$/.test(source)) return { type: "null", value: null };
  if (!/^[-+.\d]/.test(source)) return { type: "string", value: source };
  return timestamp(source) ?? number(source) ?? { type: "string", value: source };
}

function number(source: string): Resolved | undefined {
  if (/^[-+]?\.(inf|Inf|INF)$/.test(source))
    return { type: "float", value: source[0] === "-" ? -Infinity : Infinity };
  if (/^\.(nan|NaN|NAN)$/.test(source)) return { type: "float", value: Number.NaN };
  if (source === "-0") return { type: "float", value: -0 };
  const digits = source.replace(source.startsWith(".") ? /(?<=\d)_(?=\d)/g : /_/g, "");
  const [, sign, integer] = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i.exec(digits) ?? [];
  if (integer !== undefined && integer.length < 1000) {
    const value = BigInt(integer.replace(/^0(?=\d)/, "0o")) * (sign === "-" ? -1n : 1n);
    if (value >= -(2n ** 63n) && value < 2n ** (sign ? 63n : 64n)) {
      return { type: "integer", value: Number.isSafeInteger(Number(value)) ? Number(value) : value };
    }
  }
  const isFloat = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i.test(digits) && Number.isFinite(Number(digits));
  return isFloat ? { type: "float", value: Number(digits) } : undefined;
}

const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?(Z|[-+]\d\d:\d\d)?)?$/;

function timestamp(source: string): Resolved | undefined {
  const [, year, month, day, separator = " ", hour, minute, second, fraction = "", zone] =
    TIMESTAMP.exec(source) ?? [];
  // A time after `T` needs a zone, and one after a space has none.
  if (year === undefined || separator.startsWith(" ") !== (zone === undefined)) return undefined;
  const two = (part = ""): string => part.padStart(2, "0");
  const local = `${year}-${two(month)}-${two(day)}T${two(hour)}:${two(minute)}:${two(second)}`;
  if (new Date(`${local}Z`).toJSON()?.slice(0, 19) !== local) return undefined;
  const nanoseconds = `.${fraction.slice(0, 9)}`.replace(/\.?0*$/, "");
  return { type: "timestamp", value: `${local}${nanoseconds}${zone?.replace(/^.00:00$/, "Z") ?? "Z"}` };
}

/** Whether a reader of YAML 1.1 or 1.2 would take this text for something else if it had no quotes. */
export function isAmbiguous(text: string): boolean {
  return (
    resolve(text).type !== "string" ||
    /^([yYnN]|yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF|<<)$/.test(text) ||
    /^[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?$/.test(text)
  );
}

/** A floating-point number as Go prints it, with an exponent from a million up. */
export function spellFloat(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? ".nan" : value > 0 ? ".inf" : "-.inf";
  if (Object.is(value, -0)) return "-0";
  const scientific = value.toExponential();
  const exponent = Number(scientific.split("e")[1]);
  return exponent < -4 || exponent >= 6 ? scientific.replace(/(?<=e[-+])\d$/, "0$&") : String(value);
}
