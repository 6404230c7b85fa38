import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { folderWith } from "../bundle/fixtures/folders.js";
import { assertNoSecrets, secretMarker, storedTexts } from "./secrets.js";

const secret = secretMarker("token");

test.each([
  ["plain", `got ${secret}.`],
  ["wrapped by the CLI", `│ got ${secret.slice(0, 9)}\n│ ${secret.slice(9)}`],
  ["in a query", `/a?${new URLSearchParams({ secret })}`],
  ...["", "a", "ab"].map((user) => [`in base64 after "${user}:"`, btoa(`${user}:${secret}!`)]),
  ["in URL-encoded base64", encodeURIComponent(btoa(secret))],
  ["in a JWT", Buffer.from(JSON.stringify({ secret })).toString("base64url")],
])("finds a secret %s", (_name, log) => {
  expect(() => assertNoSecrets([secret], { log })).toThrow("log holds «secrets[0]»");
});

test("finds one line of a key, and passes other secrets", () => {
  const key = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({
    type: "pkcs8",
    format: "pem",
  });
  expect(() => assertNoSecrets([key], { log: key.split("\n")[2] })).toThrow("log holds «secrets[0]»");
  assertNoSecrets([key, secret], { log: `-----BEGIN PRIVATE KEY----- ${secretMarker("token")}` });
});

const awkward = 'a "b" <c> \\d & e';

test.each([
  ["as JSON", JSON.stringify({ awkward })],
  ["as Go's JSON", String.raw`"a \"b\" \u003cc\u003e \\d \u0026 e"`],
  ["in a form", `${new URLSearchParams({ awkward })}`],
  ["as hexadecimal", Buffer.from(awkward).toString("hex")],
])("finds a secret with quotes and spaces %s", (_name, log) => {
  expect(() => assertNoSecrets([awkward], { log: ["first", log] })).toThrow("log holds «secrets[0]»");
});

test("shows where each leak is, and no secret", () => {
  expect(() => assertNoSecrets([awkward, secret], { state: "{}", log: `a=${secret};b=${awkward}` })).toThrow(
    /^log holds «secrets\[1]»: …a=«secrets\[1]»;b=«secrets\[0]»…\nlog holds «secrets\[0]»: [^\n]+$/,
  );
});

test.each([
  [[secret], { log: [] }, "log is empty"],
  [[secret, " ab "], { log: "text" }, "secrets[1] has fewer than 4 characters"],
  [[], { log: "text" }, "at least one secret"],
])("refuses a search that would prove nothing (%#)", (secrets, texts, message) => {
  expect(() => assertNoSecrets(secrets, texts)).toThrow(message);
});

test("opens a saved plan, and refuses a folder with no state or plan", async () => {
  const dir = await folderWith({ "main.tf": secret, "terraform.tfstate": "" });
  expect(() => storedTexts(dir)).toThrow("holds no state");
  writeFileSync(join(dir, "a.tfplan"), zipSync({ tfplan: Buffer.from(secret.repeat(9)) }));
  expect(() => assertNoSecrets([secret], storedTexts(dir))).toThrow("a.tfplan holds");
});
