import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { expectNoSecrets, marker } from "./secrets.js";

const secret = marker("token");

test.each([
  ["plain", `got ${secret}.`],
  ["wrapped by the CLI", `│ got ${secret.slice(0, 9)}\n│ ${secret.slice(9)}`],
  ["in a query", `/a?${new URLSearchParams({ secret })}`],
  ...["", "a", "ab"].map((user) => [`in base64 after "${user}:"`, btoa(`${user}:${secret}!`)]),
  ["in URL-encoded base64", encodeURIComponent(btoa(secret))],
  ["in a JWT", Buffer.from(JSON.stringify({ secret })).toString("base64url")],
])("finds a secret %s", (_name, log) => {
  expect(() => expectNoSecrets([secret], { log })).toThrow();
});

test("finds one line of a key, and passes other secrets", () => {
  const key = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({
    type: "pkcs8",
    format: "pem",
  });
  expect(() => expectNoSecrets([key], { log: key.split("\n")[2] })).toThrow();
  expectNoSecrets([key, secret], { log: `-----BEGIN PRIVATE KEY----- ${marker("token")}` });
});
