// Shells, SQL, JSON, YAML, URLs and markup all break a secret up in the same two ways: they put quoting
// characters into it, and they write a character as its code. Undoing both finds it in any of them, nested or not.

/** A text with its escapes undone. */
export interface Unescaped {
  /** One character for each byte of UTF-8. */
  readonly text: string;
  /** The part of the original text that gave the part from `start` to `end`. */
  rangeOf(start: number, end: number): [number, number];
}

const hex = String.raw`[\dA-Fa-f]`;
const tokens = new RegExp(
  [
    String.raw`[A-Za-z\d]+`,
    // Two halves of one character, in UTF-16.
    String.raw`\\+u[Dd][89ABab]${hex}{2}\\+u${hex}{4}`,
    // A line that is continued, as it is and inside JSON.
    String.raw`(?:\\\r?\n|\\{3}n)[ \t]*`,
    String.raw`\\+(?:u${hex}{4}|U${hex}{8}|u\{${hex}{1,6}\}|x${hex}{2}|[0-7]{3}|[nrtbfv])?`,
    `%(?:25)*${hex}{2}`,
    String.raw`&(?:amp;)*(?:#\d{1,7}|#x${hex}{1,6}|quot|apos|lt|gt|amp);`,
    "[^]",
  ].join("|"),
  "gu",
);
const continuation = /\\\r?\n|\\{3}n/;
const quoting = /["'`\\$^]/g;
const controls: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", v: "\v" };
const entities: Readonly<Record<string, string>> = { quot: '"', apos: "'", lt: "<", gt: ">", amp: "&" };

const bytesOf = (text: string): string => Buffer.from(text).toString("latin1");
const ofCode = (code: number): string => (code > 0x10ffff ? "" : bytesOf(String.fromCodePoint(code)));

function decode(token: string, continued: string): string {
  if (token.length === 1) return token < "\x80" ? token : bytesOf(token);
  if (token.startsWith("%")) return String.fromCharCode(Number.parseInt(token.slice(-2), 16));
  if (token.startsWith("&")) {
    const name = /[^&;]+(?=;$)/.exec(token.toLowerCase())?.[0] ?? "";
    return entities[name] ?? ofCode(Number(name.replace("#", "0")));
  }
  if (!token.startsWith("\\")) return /^\w/.test(token) ? token : bytesOf(token);
  const body = token.replace(/^\\+/, "");
  if (/^(\\\s|\\{3}n)/.test(token)) return continued;
  if (body.length <= 1) return controls[body] ?? "";
  if (/^\d/.test(body)) return String.fromCharCode(Number.parseInt(body, 8));
  const codes = (body.match(/[\da-f]+/gi) ?? []).map((digits) => Number.parseInt(digits, 16));
  const [code = 0] = codes;
  if (body.startsWith("x")) return String.fromCharCode(code);
  return codes.length === 1 ? ofCode(code) : bytesOf(String.fromCharCode(...codes));
}

/**
 * The ways to read a text. A backslash that ends a line may continue it, or be the secret's own, with the space
 * after it folded as YAML does.
 */
export function readingsOf(text: string): Unescaped[] {
  return continuation.test(text) ? [unescaped(text), unescaped(text, " ")] : [unescaped(text)];
}

/** What a secret may be in such a reading. Written as a code, its backslash no longer escapes what follows it. */
export function formsOf(secret: string): string[] {
  const spellings = new Set([secret, secret.replaceAll("\\", "")]);
  return [...new Set([...spellings].map((spelling) => unescaped(spelling).text.trim()))];
}

/** Decodes escapes, drops quoting characters, and makes one of each run of white space or of one sign. */
function unescaped(original: string, continued = ""): Unescaped {
  let text = "";
  let last = "";
  const parts: { at: number; from: number; to: number; isVerbatim: boolean }[] = [];
  for (const { 0: token, index } of original.matchAll(tokens)) {
    // A form writes a space as "+".
    const plain = decode(token, continued)
      .replace(quoting, "")
      .replace(/^[\t-\r +]$/, " ");
    if (plain === "" || (plain === last && /^[ -/:-@[-`{-~]$/.test(plain))) continue;
    parts.push({ at: text.length, from: index, to: index + token.length, isVerbatim: plain === token });
    text += plain;
    last = plain;
  }
  const partAt = (position: number): (typeof parts)[number] | undefined => {
    let [low, high] = [0, parts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((parts[middle]?.at ?? 0) <= position) low = middle;
      else high = middle - 1;
    }
    return parts[low];
  };
  return {
    text,
    rangeOf(start, end) {
      const [first, final] = [partAt(start), partAt(end - 1)];
      if (!first || !final) return [0, 0];
      return [
        first.isVerbatim ? first.from + start - first.at : first.from,
        final.isVerbatim ? final.from + end - final.at : final.to,
      ];
    },
  };
}
