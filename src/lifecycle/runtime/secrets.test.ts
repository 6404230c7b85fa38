import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { mask, Secrets } from "./secrets.js";

function masked(text: string, ...given: string[]) {
  const secrets = new Secrets();
  for (const secret of given) secrets.add(secret);
  return mask(text, [secrets]);
}

const secret = 'p@ss "word"/+ é?>>long';
const base64 = (text: string) => Buffer.from(text).toString("base64");

it.each([
  secret,
  JSON.stringify(secret).slice(1, -1),
  encodeURIComponent(secret),
  new URLSearchParams({ a: secret }).toString().slice(2),
  base64(secret),
  encodeURIComponent(base64(secret)),
])("masks a secret spelled as %s", (spelling) => {
  expect(masked(`a ${spelling} z`, `${secret}\r\n`)).toBe("a (sensitive value) z");
});

it.each(["a:", "ab:", "abc:"])("masks a secret inside a Basic header that starts with %s", (user) => {
  expect(masked(base64(user + secret), secret)).toMatch(/^.{0,8}\(sensitive value\).{0,4}$/);
});

it("masks single lines of a key, but not its armour", () => {
  const key = "-----BEGIN KEY-----\r\n  AAAABBBBCCCC\r\n-----END KEY-----";
  expect(masked("-----BEGIN KEY----- then AAAABBBBCCCC", key)).toBe(
    "-----BEGIN KEY----- then (sensitive value)",
  );
});

it("leaves nothing of secrets that overlap, and passes over very short ones", () => {
  expect(masked("abcdefgh, exit 1", "abcde", "defgh", "1")).toBe("(sensitive value), exit 1");
});

const codes = (text: string, write: (byte: number) => string) => [...Buffer.from(text)].map(write).join("");
const escapers: Record<string, (text: string) => string> = {
  "a shell's single quotes": (text) => `'${text.replaceAll("'", "'\\''")}'`,
  "dash's export -p": (text) => `'${text.replaceAll("'", `'"'"'`)}'`,
  "a shell's double quotes": (text) => `"${text.replace(/["$`\\]/g, "\\$&")}"`,
  "printf %q": (text) => text.replace(/[ -/:-@[-`{-~]/g, "\\$&"),
  SQL: (text) => `'${text.replaceAll("'", "''")}'`,
  CSV: (text) => `"${text.replaceAll('"', '""')}"`,
  HCL: (text) => text.replace(/[$%]/g, "$&$&"),
  JSON: (text) => JSON.stringify(text),
  "Go's JSON": (text) =>
    text.replace(/[^\w ]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  "folded YAML": (text) => stringify({ a: text }, { lineWidth: 12, minContentWidth: 0 }).slice(2),
  URL: (text) => encodeURIComponent(text),
  "bytes in a URL": (text) => codes(text, (byte) => `%${byte.toString(16).padStart(2, "0")}`),
  octal: (text) => codes(text, (byte) => `\\${byte.toString(8).padStart(3, "0")}`),
  HTML: (text) => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`),
};

it.each(Object.keys(escapers))("masks a secret that is broken up by %s, alone or inside JSON", (name) => {
  const sign = fc.constantFrom(..."'\"$`\\ %&<>!#*(;é€😀-_=+/");
  const signs = fc.array(sign, { minLength: 1, maxLength: 3 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(signs, signs, (first, second) => {
      const given = `Quay${first}Zulu${second}Kilo`;
      const once = escapers[name](given);
      for (const text of [once, JSON.stringify(once)]) {
        expect(masked(`before ${text} after`, given)).toMatch(
          /^before [\s"'\\>|-]*\(sensitive value\)[\s"'\\n]* after$/,
        );
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

it.each(Object.keys(escapers))(
  "masks a secret with a backslash before a space or a letter, in %s",
  (name) => {
    for (const given of ["Quayside\\ Zulu\\ Kilo", "Quay\\nulu\\tilo", "Quay\\101\\x41"]) {
      const once = escapers[name](given);
      for (const text of [once, JSON.stringify(once)]) {
        expect(masked(text, given), text).toMatch(/^[\s"'\\>|-]*\(sensitive value\)[\s"'\\n]*$/);
      }
    }
  },
);

it.each(["set -x; : $TOKEN", "export -p | grep TOKEN", "set | grep ^TOKEN"])(
  "masks what a real shell prints for %s",
  (script) => {
    for (const shell of ["sh", "bash"]) {
      const env = { PATH: process.env.PATH, TOKEN: "it's-$ecret" };
      const output = execFileSync(shell, ["-c", `exec 2>&1; ${script}`], {
        env,
        encoding: "utf8",
        stdio: ["ignore", "pipe", "ignore"],
      });
      expect(masked(output, env.TOKEN)).toMatch(/(TOKEN=|: )['"]?\(sensitive value\)['"]?\n/);
    }
  },
);

it("leaves our own words readable when a line of a secret document is only a key", () => {
  const document = "configuration:\n  - enabled: true\n  password: open-sesame\n";
  expect(masked("Cannot apply it to the configuration: enabled: true is wrong", document)).toBe(
    "Cannot apply it to the configuration: enabled: true is wrong",
  );
  expect(masked("at password: open-sesame", document)).toBe("at (sensitive value)");
});

it("does not take words that merely resemble a secret for it", () => {
  expect(masked("my secret, my_secret and mysecret", "my-secret")).toBe("my secret, my_secret and mysecret");
});
