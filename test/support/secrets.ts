// Checks that a secret is nowhere in a log, a diagnostic, a state or a plan, in any usual encoding.
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect } from "vitest";

/** A secret to search for. Its punctuation makes URL encoding change it. */
export function marker(name: string): string {
  return `${name}+${randomBytes(12).toString("hex")}/=`;
}

/** Base64 of the secret at each of the three offsets that it can have inside longer text. */
function base64Forms(secret: string): string[] {
  return [0, 1, 2].map((offset) => {
    const bytes = Buffer.from(" ".repeat(offset) + secret);
    return bytes.toString("base64").slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
}

function spellings(secret: string): string[] {
  // One whole line of a key is a leak. Its first and last lines of base64 are much the same in every key.
  const pemLines = secret.includes("-----BEGIN") ? secret.match(/[A-Za-z0-9+/]{40,}/g) : null;
  const parts = pemLines ? [secret.trim(), ...pemLines.slice(pemLines.length > 1 ? 1 : 0)] : [secret.trim()];
  return parts.flatMap((part) =>
    [part, ...base64Forms(part)].flatMap((form) => [form, encodeURIComponent(form), base64Url(form)]),
  );
}

const base64Url = (text: string): string => text.replaceAll("+", "-").replaceAll("/", "_");
// The CLIs wrap long diagnostics, with a bar before each line.
const unwrapped = (text: string): string => text.replace(/[\s│]|\\[nr]/g, "");

/** `texts` are named, so that a failure says where the leak is. An empty one would prove nothing, and fails. */
export function expectNoSecrets(secrets: readonly string[], texts: Readonly<Record<string, string>>): void {
  const leaks = Object.entries(texts).flatMap(([where, text]) => {
    expect(text, `${where} is empty`).not.toBe("");
    const haystack = unwrapped(text);
    return secrets.flatMap((secret) => {
      const index = Math.max(...spellings(secret).map((form) => haystack.indexOf(unwrapped(form))));
      return index < 0 ? [] : [`${where}: …${haystack.slice(Math.max(0, index - 80), index + 60)}…`];
    });
  });
  expect(leaks).toEqual([]);
}

/** The text of each state file, and of each member of each `*.tfplan`, in a working folder. */
export function storedTexts(dir: string): Record<string, string> {
  const names = readdirSync(dir).filter(
    (name) => /\.tfstate|\.tfplan$/.test(name) && statSync(join(dir, name)).size > 0,
  );
  expect(names, `${dir} holds no state or plan`).not.toEqual([]);
  return Object.fromEntries(
    names.map((name) => {
      const bytes = readFileSync(join(dir, name));
      const members = name.endsWith(".tfplan") ? Object.values(unzipSync(bytes)) : [bytes];
      return [name, Buffer.concat(members).toString()];
    }),
  );
}
