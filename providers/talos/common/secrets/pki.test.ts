import { createPrivateKey, X509Certificate } from "node:crypto";
import { expect, it } from "vitest";
import { readKey } from "../../api/credentials.js";
import { generateSecrets, issueAdmin } from "./pki.js";
import { toMachineSecrets } from "./schema.js";

const label = (encoded: string) => /BEGIN (.*?)-/.exec(atob(encoded))?.[1];
const days = ({ validFrom, validTo }: X509Certificate) =>
  (Date.parse(validTo) - Date.parse(validFrom)) / 86_400_000;

it("makes four authorities and an administrator in the forms that Talos reads", async () => {
  const secrets = await generateSecrets(2);
  const admin = await issueAdmin(toMachineSecrets(secrets), 3650);
  for (const [place, subject, keyLabel] of [
    ["machine.ca", "O=talos", "ED25519 PRIVATE KEY"],
    ["cluster.ca", "O=kubernetes", "EC PRIVATE KEY"],
    ["cluster.etcd.ca", "O=etcd", "EC PRIVATE KEY"],
    ["cluster.aggregatorCA", undefined, "EC PRIVATE KEY"],
  ]) {
    const certificate = new X509Certificate(atob(secrets[`${place}.crt`]));
    expect([certificate.subject, certificate.ca, days(certificate)]).toEqual([subject, true, 3650]);
    expect(label(secrets[`${place}.key`])).toBe(keyLabel);
    expect(certificate.checkPrivateKey(readKey(atob(secrets[`${place}.key`])))).toBe(true);
    expect(certificate.verify(certificate.publicKey)).toBe(true);
  }
  const client = new X509Certificate(atob(admin.client_certificate));
  expect([client.subject, client.keyUsage, days(client)]).toEqual([
    "O=os:admin",
    ["1.3.6.1.5.5.7.3.2"],
    3650,
  ]);
  expect(client.verify(new X509Certificate(atob(secrets["machine.ca.crt"])).publicKey)).toBe(true);
});

it("makes the tokens and keys of each format", async () => {
  const [old, recent] = await Promise.all([generateSecrets(2), generateSecrets(7)]);
  const token = expect.stringMatching(/^[a-z0-9]{6}\.[a-z0-9]{16}$/);
  const bytes = expect.stringMatching(/^[A-Za-z0-9+/]{43}=$/);
  expect(old).toMatchObject({
    "machine.token": token,
    "cluster.token": token,
    "cluster.secret": bytes,
    "cluster.aescbcEncryptionSecret": bytes,
  });
  expect(recent).toMatchObject({
    "cluster.id": expect.stringMatching(/^[\w-]{43}=$/),
    "cluster.secretboxEncryptionSecret": bytes,
  });
  expect(Object.values(old).filter((secret) => Object.values(recent).includes(secret))).toEqual([]);
  expect([old, recent].map((secrets) => label(secrets["cluster.serviceAccount.key"]))).toEqual([
    "EC PRIVATE KEY",
    "RSA PRIVATE KEY",
  ]);
  expect(
    createPrivateKey(atob(recent["cluster.serviceAccount.key"])).asymmetricKeyDetails.modulusLength,
  ).toBe(4096);
});
