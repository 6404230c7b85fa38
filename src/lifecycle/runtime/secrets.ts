import { type Attribute, holdsSecret, isSecret } from "../../schema/attribute.js";
import { inShape } from "../../schema/to-handler.js";
import { forEachPart } from "../../schema/walk.js";
import { Dynamic, isFields, isNumber, isValues, type Value } from "../../values/value.js";

/** Masking "1" or "on" would garble every message, and give the secret away by its places. */
const shortestSecret = 4;
const shortestFragment = 8;

/** The secrets that one operation, or the whole provider, has seen. */
export class Secrets {
  // Most operations say nothing, so values are searched only when there is text to mask.
  private readonly unsearched: [Attribute, Value][] = [];
  /** Each text to mask, with a part of it that no escaping changes. */
  private readonly anchors = new Map<string, string>();
  // A secret can be megabytes long, so it is encoded only once a text is long enough to hold it.
  private readonly unencoded = new Set<string>();

  watch(attribute: Attribute, value: Value): void {
    if (holdsSecret(attribute)) this.unsearched.push([attribute, value]);
  }

  add(secret: string): void {
    if (secret.trim().length < shortestSecret) return;
    for (const whole of [secret, secret.trim()]) {
      this.anchors.set(whole, anchorOf(whole));
      this.unencoded.add(whole);
    }
    for (const line of secret.split("\n")) this.addFragment(line.trim());
    // A key file is JSON, and messages quote its members rather than the whole.
    for (const [, member = ""] of secret.matchAll(/(?:key|secret|token|password|auth)"\s*:\s*"([^"]+)"/gi)) {
      this.add(member.replaceAll("\\n", "\n"));
    }
  }

  foundIn(text: string): string[] {
    for (const [attribute, value] of this.unsearched.splice(0)) this.search(attribute, value);
    for (const whole of this.unencoded) {
      if (whole.length > 2 * text.length) continue;
      this.unencoded.delete(whole);
      for (const form of base64Forms(whole)) this.addFragment(form);
    }
    const found: string[] = [];
    for (const [secret, anchor] of this.anchors) {
      if (secret.length > text.length || !text.includes(anchor)) continue;
      found.push(...spellingsOf(secret).filter((spelling) => text.includes(spelling)));
    }
    return found;
  }

  private addFragment(text: string): void {
    if (text.length >= shortestFragment && !text.startsWith("-----")) this.anchors.set(text, anchorOf(text));
  }

  private search(attribute: Attribute, value: Value): void {
    if (isSecret(attribute)) this.addAll(value);
    else if (!holdsSecret(attribute)) return;
    else if (attribute.shape) this.search(attribute.shape, inShape(attribute.shape, value));
    else forEachPart(attribute, value, (child, part) => this.search(child, part));
  }

  private addAll(value: Value): void {
    if (value instanceof Dynamic) this.addAll(value.value);
    else if (typeof value === "string" || isNumber(value)) this.add(String(value));
    else if (isValues(value) || isFields(value)) for (const part of Object.values(value)) this.addAll(part);
  }
}

function anchorOf(text: string): string {
  return /[a-z\d]{4,12}/i.exec(text)?.[0] ?? "";
}

/** As it is, in JSON, in a URL and in a form. */
function spellingsOf(text: string): string[] {
  const wellFormed = Buffer.from(text).toString();
  const inForm = new URLSearchParams({ "": wellFormed }).toString().slice(1);
  return [text, JSON.stringify(text).slice(1, -1), encodeURIComponent(wellFormed), inForm];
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

export function mask(given: string, scopes: Iterable<Secrets>): string {
  const text = given.replace(jsonExcerpt, "The text is not valid JSON");
  const found = [...scopes].flatMap((secrets) => secrets.foundIn(text));
  if (found.length === 0) return text;
  // Marked first and replaced after, so that secrets which overlap leave no part of either.
  const hidden = new Uint8Array(text.length);
  for (const secret of found) {
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length)) {
      hidden.fill(1, at, at + secret.length);
    }
  }
  let masked = "";
  let shown = 0;
  for (let start = hidden.indexOf(1); start >= 0; start = hidden.indexOf(1, shown)) {
    masked += `${text.slice(shown, start)}(sensitive value)`;
    const end = hidden.indexOf(0, start);
    shown = end < 0 ? text.length : end;
  }
  return masked + text.slice(shown);
}
