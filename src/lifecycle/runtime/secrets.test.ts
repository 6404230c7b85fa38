import { expect, it } from "vitest";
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
