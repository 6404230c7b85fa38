import { generateKeyPairSync } from "node:crypto";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, expect, it } from "vitest";
import { describeWith } from "../../../../test/support/tools.js";
import { connectTo, run } from "../../test/fixtures/api.js";
import { keygen, Sshd } from "../../test/fixtures/sshd.js";
import { parsePrivateKey } from "./private-key.js";

const rsa = generateKeyPairSync("rsa", { modulusLength: 2048 });
const ed25519 = generateKeyPairSync("ed25519");
const ec = (namedCurve) => generateKeyPairSync("ec", { namedCurve });
const pem = ({ privateKey }, type, passphrase?) =>
  privateKey.export({ type, format: "pem", ...(passphrase && { cipher: "aes-128-cbc", passphrase }) });
const identity = (text, passphrase?) => parsePrivateKey(text, passphrase).getPublicSSH().toString("base64");

describeWith(["sshd", "ssh-keygen"], "private keys", () => {
  let sshd: Sshd;
  let files = 0;
  const openssh = (...args) => keygen(join(sshd.dir, `key${files++}`), ...args).privateKey;
  beforeAll(async () => {
    sshd = await Sshd.start();
  });
  afterAll(() => sshd.close());

  const forms = {
    "RSA, PKCS#1": () => pem(rsa, "pkcs1"),
    "RSA, PKCS#8": () => pem(rsa, "pkcs8"),
    "RSA, OpenSSH": () => openssh("-t", "rsa", "-b", "2048"),
    "Ed25519, PKCS#8": () => pem(ed25519, "pkcs8"),
    "Ed25519, OpenSSH": () => openssh(),
    ...Object.fromEntries(
      ["256", "384", "521"].flatMap((bits) => [
        [`P-${bits}, SEC1`, () => pem(ec(`P-${bits}`), "sec1")],
        [`P-${bits}, PKCS#8`, () => pem(ec(`P-${bits}`), "pkcs8")],
        [`P-${bits}, OpenSSH`, () => openssh("-t", "ecdsa", "-b", bits)],
      ]),
    ),
  };
  it.each(Object.keys(forms))("logs in with %s", async (form) => {
    const text = forms[form]();
    sshd.authorize(`${parsePrivateKey(text, undefined).type} ${identity(text)}`);
    const target = await connectTo(sshd, { key: { setting: "private_key", text }, connectTimeout: 0 });
    expect((await run(target, "echo in")).stdout).toBe("in");
  });

  it("reads a key however it was saved, and ignores a needless passphrase", () => {
    for (const clean of [openssh(), pem(ed25519, "pkcs8"), pem(rsa, "pkcs1")]) {
      const saved = [
        clean.replaceAll("\n", "\r\n"),
        clean.replace(/^/gm, "    "),
        `\uFEFF${clean.trim()}`,
        `Bag Attributes\n\n${clean}\n\n`,
      ];
      for (const text of saved) expect(identity(text, "needless")).toBe(identity(clean));
    }
  });

  const encrypted = {
    OpenSSH: () => openssh("-N", "open sesame", "-a", "1"),
    "PKCS#8": () => pem(ed25519, "pkcs8", "open sesame"),
    "legacy PEM": () => pem(rsa, "pkcs1", "open sesame"),
  };
  it.each(Object.keys(encrypted))("decrypts %s, and tells a wrong passphrase from none", (form) => {
    const text = encrypted[form]();
    expect(identity(text, "open sesame\r\n")).toBe(identity(text, "open sesame"));
    expect(() => identity(text, "guess")).toThrow(/^could not be decrypted: the passphrase is wrong$/);
    expect(() => identity(text)).toThrow(/^is encrypted, and no passphrase is set. Set one$/);
  });

  it("names what is wrong with a key that cannot work", () => {
    expect(() => identity(sshd.key.publicKey)).toThrow("is a public key");
    expect(() => identity(rsa.publicKey.export({ type: "spki", format: "pem" }))).toThrow("is a public key");
    expect(() => identity(pem(ec("P-224"), "sec1"))).toThrow(/secp224r1.*set ecdsa_curve to "P256"/);
    expect(() => identity(pem(generateKeyPairSync("x25519"), "pkcs8"))).toThrow("type x25519");
    expect(() => identity("~/.ssh/id_rsa")).toThrow("looks like a path");
    expect(() => identity(openssh().slice(0, 200))).toThrow("cut short");
    const chacha = openssh("-N", "open sesame", "-a", "1", "-Z", "chacha20-poly1305@openssh.com");
    expect(() => identity(chacha, "open sesame")).toThrow("unsupported cipher");
  });

  it("quotes no part of a damaged key", () => {
    const keys = [openssh(), pem(ed25519, "pkcs8")];
    const damage = fc.tuple(
      fc.constantFrom(...keys),
      fc.integer({ min: 36, max: 330 }),
      fc.constantFrom(..."Az9/"),
    );
    const property = fc.property(damage, ([key, at, letter]) => {
      try {
        identity(key.slice(0, at) + letter + key.slice(at + 1));
      } catch (error) {
        expect(error.message).toMatch(/^(is|must be) [ -~]+$/);
        expect(error.message).not.toMatch(/[\w+/]{16}/);
      }
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });
});
