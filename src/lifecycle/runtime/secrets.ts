import { type Attribute, anywhere, holdsSecret, isSecret } from "../../schema/attribute.js";
import { inShape, toHandler } from "../../schema/to-handler.js";
import { forEachPart } from "../../schema/walk.js";
import { fromPlain } from "../../values/plain.js";
import { Dynamic, isFields, isNumber, isValues, type Value } from "../../values/value.js";
import { formsOf, readingsOf, type Unescaped } from "./unescape.js";

/** Masking "1" or "on" would garble every message, and give the secret away by its places. */
const shortestSecret = 4;
const shortestFragment = 8;

/** A line of a secret document that has only a key, or a value that anyone could guess. It reads as prose. */
const withoutValue = /^[\s-]*"?[a-z][a-z_./-]*"?\s*(?::|\s=)\s*(?:true|false|null|""|[[\]{}|>+-]*),?\s*$/i;

const holdsNormalize = anywhere(({ normalize }) => normalize !== undefined);

interface SecretText {
  readonly text: string;
  /** A run of its letters and digits, which quoting does not change. */
  readonly anchor: string;
  /** Worked out on first need. */
  forms?: string[];
}

/** The secrets that one operation, or the whole provider, has seen. */
export class Secrets {
  // Most operations say nothing, so values are searched only when there is text to mask.
  private readonly unsearched: [Attribute, Value][] = [];
  private readonly texts = new Map<string, SecretText>();
  // A secret can be megabytes long, so it is encoded only once a text is long enough to hold it.
  private readonly unencoded = new Set<string>();

  watch(attribute: Attribute, value: Value): void {
    if (holdsSecret(attribute)) this.unsearched.push([attribute, value]);
  }

  add(secret: string): void {
    if (secret.trim().length < shortestSecret) return;
    for (const whole of [secret, secret.trim()]) {
      this.addText(whole);
      this.unencoded.add(whole);
    }
    for (const line of secret.split("\n")) if (!withoutValue.test(line)) this.addFragment(line.trim());
    // A key file is JSON, and messages quote its members rather than the whole.
    for (const [, member = ""] of secret.matchAll(/(?:key|secret|token|password|auth)"\s*:\s*"([^"]+)"/gi)) {
      this.add(member.replaceAll("\\n", "\n"));
    }
  }

  /** The texts to mask that could be in a text of this length. */
  upTo(length: number): SecretText[] {
    for (const [attribute, value] of this.unsearched.splice(0)) this.search(attribute, value);
    for (const whole of this.unencoded) {
      if (whole.length > 2 * length) continue;
      this.unencoded.delete(whole);
      for (const form of base64Forms(whole)) this.addFragment(form);
    }
    return [...this.texts.values()].filter(({ text }) => text.length <= 2 * length);
  }

  private addText(text: string): void {
    if (!this.texts.has(text)) this.texts.set(text, { text, anchor: /[a-z\d]{4,12}/i.exec(text)?.[0] ?? "" });
  }

  private addFragment(text: string): void {
    if (text.length >= shortestFragment && !text.startsWith("-----")) this.addText(text);
  }

  private search(attribute: Attribute, value: Value): void {
    if (isSecret(attribute)) {
      this.addAll(value);
      // Handlers see the tidy spelling, so that is the one which their messages would quote.
      if (holdsNormalize(attribute)) this.addAll(fromPlain(toHandler(attribute, value), [], () => {}));
    } else if (!holdsSecret(attribute)) return;
    else if (attribute.shape) this.search(attribute.shape, inShape(attribute.shape, value));
    else forEachPart(attribute, value, (child, part) => this.search(child, part));
  }

  private addAll(value: Value): void {
    if (value instanceof Dynamic) this.addAll(value.value);
    else if (typeof value === "string" || isNumber(value)) this.add(String(value));
    else if (isValues(value) || isFields(value)) for (const part of Object.values(value)) this.addAll(part);
  }
}

/** Inside longer encoded text, such as a Basic header, a secret can start at any of three offsets. */
function base64Forms(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const forms = [0, 1, 2].flatMap((offset) => {
    const whole = bytes.subarray(offset, offset + 3 * Math.floor((bytes.length - offset) / 3));
    return [whole.toString("base64"), whole.toString("base64url")];
  });
  return [bytes.toString("base64"), ...forms];
}

// JSON.parse quotes a few characters of its input: too few to be known for a secret, and enough to give one away.
const jsonExcerpt = /(Unexpected token '.', )?(\.{3})?".{0,40}"(\.{3})? is not valid JSON/gs;

function* placesOf(part: string, text: string): Generator<[number, number]> {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) {
    yield [at, at + part.length];
  }
}

/** Where a text holds a secret: as it is, or broken up by quoting and escapes. */
function* secretsIn(text: string, scopes: Iterable<Secrets>): Generator<[number, number]> {
  const hasCodes = /[\\%&]/.test(text);
  let readings: Unescaped[] | undefined;
  for (const secrets of scopes) {
    for (const secret of secrets.upTo(text.length)) {
      // Most texts hold no secret. Unless letters may be written as codes, a glance tells.
      if (!hasCodes && !text.includes(secret.anchor)) continue;
      secret.forms ??= formsOf(secret.text).filter(({ length }) => length >= shortestSecret);
      readings ??= readingsOf(text);
      for (const plain of readings) {
        for (const form of secret.forms) {
          for (const [start, end] of placesOf(form, plain.text)) yield plain.rangeOf(start, end);
        }
      }
      if (!text.includes(secret.anchor)) continue;
      // Unescaping leaves little of a secret that is mostly quotes, so the usual spellings are tried as well.
      const inJson = JSON.stringify(secret.text).slice(1, -1);
      for (const spelling of new Set([secret.text, inJson, encodeURIComponent(secret.text.toWellFormed())])) {
        yield* placesOf(spelling, text);
      }
    }
  }
}

/** Replaces every secret in a text with "(sensitive value)". */
export function mask(given: string, scopes: Iterable<Secrets>): string {
  const text = given.replace(jsonExcerpt, "The text is not valid JSON");
  const found = [...secretsIn(text, scopes)];
  if (found.length === 0) return text;
  // Marked first and replaced after, so that secrets which overlap leave no part of either.
  const hidden = new Uint8Array(text.length);
  for (const [start, end] of found) hidden.fill(1, start, end);
  let masked = "";
  let shown = 0;
  for (let start = hidden.indexOf(1); start >= 0; start = hidden.indexOf(1, shown)) {
    masked += `${text.slice(shown, start)}(sensitive value)`;
    const end = hidden.indexOf(0, start);
    shown = end < 0 ? text.length : end;
  }
  return masked + text.slice(shown);
}
