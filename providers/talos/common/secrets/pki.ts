import "reflect-metadata";
import { generateKeyPair, KeyObject, randomBytes, randomInt, webcrypto } from "node:crypto";
import { promisify } from "node:util";
import * as x509 from "@peculiar/x509";
import type { Secrets } from "../machine-config/secrets.js";

const TEN_YEARS = 3650 * 24 * 60 * 60 * 1000;
/** So that a node whose clock is a little behind accepts a certificate at once. */
const BACKDATING = 5 * 60 * 1000;

const ED25519 = { name: "Ed25519" };
const P256 = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };

interface Identity {
  /** Base64 of PEM, like `key`. */
  readonly crt: string;
  readonly key: string;
  readonly subject: string;
  readonly keys: webcrypto.CryptoKeyPair;
}

/** Everything secret about a new cluster, and a client certificate for its administrator. */
export async function generateSecrets(
  format: number,
): Promise<{ secrets: Secrets; admin: { crt: string; key: string } }> {
  const [os, kubernetes, aggregator, etcd, serviceAccount] = await Promise.all([
    issue("O=talos", ED25519),
    issue("O=kubernetes", P256),
    issue("", P256),
    issue("O=etcd", P256),
    format >= 7
      ? promisify(generateKeyPair)("rsa", { modulusLength: 4096 })
      : promisify(generateKeyPair)("ec", { namedCurve: "P-256" }),
  ]);
  const random = (): string => randomBytes(32).toString("base64");
  const secrets: Secrets = {
    "machine.token": token(),
    "machine.ca.crt": os.crt,
    "machine.ca.key": os.key,
    "cluster.id": `${randomBytes(32).toString("base64url")}=`,
    "cluster.secret": random(),
    "cluster.token": token(),
    ...(format >= 3
      ? { "cluster.secretboxEncryptionSecret": random() }
      : { "cluster.aescbcEncryptionSecret": random() }),
    "cluster.ca.crt": kubernetes.crt,
    "cluster.ca.key": kubernetes.key,
    "cluster.aggregatorCA.crt": aggregator.crt,
    "cluster.aggregatorCA.key": aggregator.key,
    "cluster.serviceAccount.key": encodeKey(serviceAccount.privateKey),
    "cluster.etcd.ca.crt": etcd.crt,
    "cluster.etcd.ca.key": etcd.key,
  };
  const { crt, key } = await issue("O=os:admin", ED25519, os);
  return { secrets, admin: { crt, key } };
}

function token(): string {
  const word = (length: number): string => Array.from({ length }, () => randomInt(36).toString(36)).join("");
  return `${word(6)}.${word(16)}`;
}

/** A client certificate from `issuer`, or without one a certificate authority. */
async function issue(
  subject: string,
  algorithm: typeof ED25519 | typeof P256,
  issuer?: Identity,
): Promise<Identity> {
  const keys = await webcrypto.subtle.generateKey(algorithm, true, ["sign", "verify"]);
  if (!("privateKey" in keys)) throw new Error(`${algorithm.name} did not give a key pair.`);
  const { digitalSignature, keyCertSign } = x509.KeyUsageFlags;
  const { clientAuth, serverAuth } = x509.ExtendedKeyUsage;
  const extensions = issuer
    ? [
        new x509.KeyUsagesExtension(digitalSignature, true),
        // A node refuses a client certificate that has any other use.
        new x509.ExtendedKeyUsageExtension([clientAuth]),
        await x509.AuthorityKeyIdentifierExtension.create(issuer.keys.publicKey),
      ]
    : [
        new x509.KeyUsagesExtension(digitalSignature | keyCertSign, true),
        new x509.ExtendedKeyUsageExtension([serverAuth, clientAuth]),
        new x509.BasicConstraintsExtension(true, undefined, true),
        await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
      ];
  const notBefore = Date.now() - BACKDATING;
  const certificate = await x509.X509CertificateGenerator.create({
    subject,
    issuer: issuer?.subject ?? subject,
    notBefore: new Date(notBefore),
    notAfter: new Date(notBefore + TEN_YEARS),
    publicKey: keys.publicKey,
    signingKey: (issuer?.keys ?? keys).privateKey,
    signingAlgorithm: algorithm,
    extensions,
  });
  return {
    crt: btoa(`${certificate.toString("pem")}\n`),
    key: encodeKey(KeyObject.from(keys.privateKey)),
    subject,
    keys,
  };
}

/** Talos picks a key's parser by its PEM label. */
function encodeKey(key: KeyObject): string {
  if (key.asymmetricKeyType === "ed25519") {
    return btoa(
      key
        .export({ type: "pkcs8", format: "pem" })
        .toString()
        .replaceAll("PRIVATE KEY", "ED25519 PRIVATE KEY"),
    );
  }
  return btoa(
    key.export({ type: key.asymmetricKeyType === "rsa" ? "pkcs1" : "sec1", format: "pem" }).toString(),
  );
}
