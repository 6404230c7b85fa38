// Searches logs, diagnostics, states and plans for secrets, in any usual encoding.
import { AssertionError } from "node:assert";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";

/** A shorter secret would be found by chance. The SDK does not mask one either. */
const shortest = 4;

/** Makes a random secret to search for, which starts with `name`. Its punctuation makes URL encoding change it. */
export function secretMarker(name: string): string {
  return `${name}+${randomBytes(12).toString("hex")}/=`;
}

/** Base64 of the secret at each of the three offsets that it can have inside longer text. */
function base64Forms(secret: string): string[] {
  return [0, 1, 2].map((offset) => {
    const bytes = Buffer.from(" ".repeat(offset) + secret);
    return bytes.toString("base64").slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
}

/** Takes out white space and its escapes, and the bar before each line of a diagnostic that a CLI has wrapped. */
const unwrapped = (text: string): string => text.replace(/[\s│]|\\[nrt]/g, "");

/** A text as JSON quotes it. Go, and so Terraform's log and state, also escapes the characters of markup. */
function jsonForms(text: string): string[] {
  const quoted = JSON.stringify(text).slice(1, -1);
  return [quoted, quoted.replace(/[<>&]/g, (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`)];
}

function spellings(secret: string): string[] {
  // One whole line of a key is a leak. Its first and last lines of base64 are much the same in every key.
  const pemLines = (secret.includes("-----BEGIN") && secret.match(/[A-Za-z0-9+/]{40,}/g)) || [];
  const parts = [secret.trim(), ...pemLines.slice(pemLines.length > 1 ? 1 : 0)];
  const forms = parts.flatMap((part) => [
    ...jsonForms(part),
    Buffer.from(part).toString("hex"),
    ...[part, ...base64Forms(part)].flatMap((form) => [
      form,
      encodeURIComponent(form),
      new URLSearchParams([["", form]]).toString().slice(1),
      form.replaceAll("+", "-").replaceAll("/", "_"),
    ]),
  ]);
  return [...new Set(forms.map(unwrapped))];
}

/**
 * Throws an `AssertionError` if any secret is in any of the named texts: plain, wrapped, quoted as JSON, in a URL,
 * as hexadecimal or inside base64. The error shows the text around a leak, but no secret. An empty text would
 * prove nothing, so it fails too.
 *
 *     assertNoSecrets([token], { log: tf.logs, warnings: tf.warnings, ...storedTexts(tf.dir) });
 */
export function assertNoSecrets(
  secrets: readonly string[],
  texts: Readonly<Record<string, string | readonly string[]>>,
): void {
  const unfit = secrets.findIndex((secret) => unwrapped(secret).length < shortest);
  if (unfit >= 0)
    throw new Error(`secrets[${unfit}] has fewer than ${shortest} characters, so it cannot be told.`);
  if (secrets.length === 0 || Object.keys(texts).length === 0) {
    throw new Error("assertNoSecrets needs at least one secret and one text.");
  }
  // Longest first, so that a whole key is hidden before a line of it is.
  const forms = secrets
    .flatMap((secret, index) => spellings(secret).map((form) => ({ form, label: `«secrets[${index}]»` })))
    .sort((left, right) => right.form.length - left.form.length);

  const problems = Object.entries(texts).flatMap(([where, text]) => {
    const haystack = unwrapped([text].flat().join("\n"));
    if (haystack === "") return `${where} is empty, so searching it proves nothing.`;
    const found = forms.filter(({ form }) => haystack.includes(form));
    const hidden = found.reduce((rest, { form, label }) => rest.replaceAll(form, () => label), haystack);
    return [...new Set(found.map(({ label }) => label))].map((label) => {
      const at = Math.max(0, hidden.indexOf(label));
      return `${where} holds ${label}: …${hidden.slice(Math.max(0, at - 80), at + label.length + 20)}…`;
    });
  });
  if (problems.length > 0) throw new AssertionError({ message: problems.join("\n") });
}

/**
 * Gives the text of each state file, and of each saved plan named `*.tfplan`, in a working folder. A plan is a zip,
 * in whose bytes a search would find nothing. It throws if the folder has neither.
 */
export function storedTexts(dir: string): Record<string, string> {
  const texts = readdirSync(dir, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.tfstate|\.tfplan$/.test(entry.name))
    .flatMap(({ name }): [string, string][] => {
      const bytes = readFileSync(join(dir, name));
      if (bytes.length === 0) return [];
      const members = name.endsWith(".tfplan") ? Object.values(unzipSync(bytes)) : [bytes];
      return [[name, Buffer.concat(members).toString()]];
    });
  if (texts.length === 0) throw new Error(`${dir} holds no state, and no plan named *.tfplan.`);
  return Object.fromEntries(texts);
}
