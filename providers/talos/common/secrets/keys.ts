// Keys and certificate authorities, to and from the base64 of PEM in which Talos holds them.
import { createPrivateKey, type KeyObject, X509Certificate } from "node:crypto";
import { p256 } from "@noble/curves/nist.js";
import { ProviderError } from "terrasmith";
import { PemError, readCertificates } from "../../../shared/net/pem.js";
import { readKey } from "../../api/credentials.js";
import { type Authority, canSign } from "./certificates.js";

/** A certificate and its key, each base64 of PEM. */
export interface KeyPair {
  readonly crt: string;
  readonly key: string;
}

/** What comes before an Ed25519 seed in PKCS #8 (RFC 8410). */
const ED25519_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

/** The private key that 32 secret bytes stand for. */
export function keyFromSeed(type: "ed25519" | "p256", seed: Buffer): KeyObject {
  if (type === "ed25519") {
    return createPrivateKey({ key: Buffer.concat([ED25519_PREFIX, seed]), type: "pkcs8", format: "der" });
  }
  const point = Buffer.from(p256.getPublicKey(seed, false));
  const x = point.subarray(1, 33).toString("base64url");
  const y = point.subarray(33).toString("base64url");
  return createPrivateKey({
    key: { kty: "EC", crv: "P-256", x, y, d: seed.toString("base64url") },
    format: "jwk",
  });
}

/** Base64 of PEM. Talos picks a key's parser by its label, and has a label of its own for Ed25519. */
export function encodeKey(key: KeyObject, ed25519Label = "ED25519 PRIVATE KEY"): string {
  const pem = (type: "pkcs1" | "pkcs8" | "sec1"): string => key.export({ type, format: "pem" }).toString();
  if (key.asymmetricKeyType === "ed25519") return btoa(pem("pkcs8").replaceAll("PRIVATE KEY", ed25519Label));
  return btoa(pem(key.asymmetricKeyType === "rsa" ? "pkcs1" : "sec1"));
}

/** One of a cluster's authorities, ready to sign. An error names the part of `machine_secrets` that is wrong. */
export function readAuthority(name: "os" | "k8s", pair: { cert: string; key: string }): Authority {
  const refusal = (part: string, problem: string): Error =>
    new ProviderError(`machine_secrets.certs.${name}.${part}, once decoded from base64, ${problem}.`, {
      path: ["machine_secrets", "certs", name, part],
    });
  const read = <T>(part: "cert" | "key", reader: (pem: string) => T): T => {
    try {
      return reader(Buffer.from(pair[part], "base64").toString());
    } catch (error) {
      throw error instanceof PemError ? refusal(part, error.message) : error;
    }
  };
  const certificate = new X509Certificate(read("cert", readCertificates));
  const key = read("key", readKey);
  if (!certificate.checkPrivateKey(key)) throw refusal("key", "is not the key of the certificate beside it");
  if (!canSign(key)) throw refusal("key", "must be an Ed25519, P-256 or RSA key");
  return { certificate, key };
}
