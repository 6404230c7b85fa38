import { createPrivateKey, generateKeyPairSync } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loopbackCertificates } from "../simulator/certificates.js";
import {
  findPem,
  formatPem,
  pemCertificates,
  pemPrivateKey,
  readCertificates,
  readPrivateKey,
} from "./pem.js";

const { ca, server } = await loopbackCertificates();
const bundle = ca + server.cert;

const savings = Object.entries({
  "CRLF and a BOM": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "a heredoc's indentation": (text) => text.replace(/^/gm, "\t  "),
  "no final newline": (text) => text.trim(),
  "openssl's notes before it": (text) => `Bag Attributes\n  localKeyID: 01\nsubject=CN = x\n${text}`,
  "blank lines and trailing spaces": (text) => text.replaceAll("\n", " \n\n"),
});

test.each([...savings, ["spaces for line breaks", (text) => text.replaceAll("\n", " ")]])(
  "reads certificates and keys saved with %s",
  (_name, save) => {
    expect(readCertificates(save(bundle))).toBe(bundle);
    expect(formatPem(readPrivateKey(save(server.key)))).toBe(server.key);
  },
);

test.each(savings)("keeps a legacy encrypted key's headers when saved with %s", (_name, save) => {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const encrypted = privateKey.export({
    type: "sec1",
    format: "pem",
    cipher: "aes-128-cbc",
    passphrase: "open",
  });
  const key = formatPem(readPrivateKey(save(encrypted)));
  expect(createPrivateKey({ key, passphrase: "open" }).equals(privateKey)).toBe(true);
});

test("takes each kind from a file that holds both", () => {
  expect(readCertificates(server.key + server.cert)).toBe(server.cert);
  expect(formatPem(readPrivateKey(server.cert + server.key))).toBe(server.key);
});

test.each([
  [" \n", "is empty"],
  [btoa(ca), "is PEM text encoded as base64. Pass it through base64decode()"],
  ["~/certs/ca", "looks like a path. Read the file with file()"],
  ["C:\\certs\\ca", "looks like a path"],
  ["ca.crt", "looks like a path"],
  [server.key, 'holds a block of type "private key"'],
  [ca.replaceAll("\n", "\\n"), "has the two characters \\n"],
  [ca + server.cert.slice(0, 200), "a block in it is cut short or damaged"],
  [ca + server.cert.replace(/\n.*\n/, "\n"), "certificate 2 in it is not valid X.509"],
  ["hunter2", "has no -----BEGIN line"],
])("names what is wrong with certificate %#", (text, cause) => {
  expect(pemCertificates(text)).toContain(`must be a PEM certificate, but ${cause}`);
});

test.each([
  [ca, 'must be a PEM private key, but holds a block of type "certificate"'],
  ["ssh-ed25519 AAAAC3Nza me@host", "must be a PEM private key, but is an SSH public key"],
  [server.key + server.key, "must be one PEM private key, but holds 2"],
  [server.key, undefined],
])("names what is wrong with key %#", (text, message) => {
  expect(pemPrivateKey(text)).toBe(message);
});

test("a damaged key is refused or read, and never quoted", () => {
  const line = server.key.split("\n")[2];
  const edit = fc.tuple(fc.nat(server.key.length), fc.nat(40), fc.string({ unit: "binary" }));
  fc.assert(
    fc.property(edit, ([start, length, inserted]) => {
      const text = server.key.slice(0, start) + inserted + server.key.slice(start + length);
      expect(`${pemPrivateKey(text)} ${pemCertificates(text)}`).not.toContain(line.slice(0, 12));
      for (const block of findPem(text)) expect(findPem(formatPem(block))).toEqual([block]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each(["little", "big"])("says that a key is %s-endian UTF-16", (order) => {
  const bytes = Buffer.from(`\uFEFF${server.key}`, "utf16le");
  const text = new TextDecoder().decode(order === "big" ? bytes.swap16() : bytes);
  expect(pemPrivateKey(text)).toMatch(/but is UTF-16 text.*Save it as UTF-8$/);
});
