import { createHash, createPrivateKey, type KeyObject, X509Certificate } from "node:crypto";
import { findPem, formatPem, PemError, readCertificates, readPrivateKey } from "../../shared/net/pem.js";
import { keepingRecent } from "./recent.js";

/** PEM text. */
export interface Credentials {
  readonly ca: string;
  readonly crt: string;
  readonly key: string;
}

/** Its message follows the name of the part that is wrong. */
export class CredentialError extends Error {
  constructor(
    readonly part: keyof Credentials,
    message: string,
  ) {
    super(message);
  }
}

/** Talos gives its Ed25519 keys a label of its own, which OpenSSL refuses. The body is plain PKCS #8. */
export function readKey(pem: string): KeyObject {
  const block = readPrivateKey(pem);
  try {
    return createPrivateKey(formatPem({ ...block, label: block.label.replace(/^ED25519 /, "") }));
  } catch {
    throw new PemError("must be a PEM private key without a passphrase, but cannot be read as one");
  }
}

/** Checks that the parts belong together, and returns them as Node's TLS takes them. */
export const readCredentials: (credentials: Credentials) => Credentials = keepingRecent(
  parseCredentials,
  ({ ca, crt, key }) => JSON.stringify([ca, crt, key]),
);

function parseCredentials(credentials: Credentials): Credentials {
  const read = <T>(part: keyof Credentials, reader: (pem: string) => T): T => {
    try {
      return reader(credentials[part]);
    } catch (error) {
      throw error instanceof PemError ? new CredentialError(part, error.message) : error;
    }
  };
  const ca = read("ca", readCertificates);
  const crt = read("crt", readCertificates);
  const key = read("key", readKey);
  if (!new X509Certificate(crt).checkPrivateKey(key)) {
    throw new CredentialError(
      "key",
      "is not the key of the client certificate. Take both from the same talosconfig",
    );
  }
  return { ca, crt, key: key.export({ type: "pkcs8", format: "pem" }).toString() };
}

const expiryOf = keepingRecent((crt: string) => new Date(new X509Certificate(crt).validTo));

/** A node refuses an expired certificate by dropping the connection, which looks like a reboot. */
export function assertNotExpired({ crt }: Credentials): void {
  const expiry = expiryOf(crt);
  if (expiry.getTime() > Date.now()) return;
  throw new CredentialError(
    "crt",
    `expired on ${expiry.toISOString()}. Issue a new one with talosctl config new or talosctl gen crt`,
  );
}

/** Whether two bundles of certificate authorities have one in common, as they do during a rotation. */
export function shareCertificate(left: string, right: string): boolean {
  return findPem(left).some(({ body }) => findPem(right).some((other) => other.body === body));
}

/** A short name for a cluster, from the PEM text of its certificate authority in any layout. */
export function clusterKey(ca: string): string {
  const bodies = findPem(ca).map(({ body }) => body);
  return createHash("sha256").update(bodies.sort().join()).digest("hex").slice(0, 16);
}
