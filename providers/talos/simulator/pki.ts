import "reflect-metadata";
import { createPrivateKey, KeyObject, webcrypto } from "node:crypto";
import { isIP } from "node:net";
import * as x509 from "@peculiar/x509";

/** PEM text. */
export interface Pair {
  readonly cert: string;
  readonly key: string;
}

export interface CertificateRequest {
  readonly subject: string;
  /** Without one the certificate is an authority's own. */
  readonly issuer?: Pair;
  /** An issued certificate has its issuer's algorithm. */
  readonly algorithm?: keyof typeof algorithms;
  /** A certificate with names is a server's, one without a client's. */
  readonly names?: readonly string[];
  readonly from?: number;
  readonly lifetime?: number;
}

export const YEAR = 365 * 24 * 60 * 60 * 1000;

/** TLS checks certificates against the real time, whatever a test has done to `Date`. */
export const wallClock = (): number => performance.timeOrigin + performance.now();

const algorithms = {
  ed25519: { name: "Ed25519" },
  ec: { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" },
};

export async function certify(request: CertificateRequest): Promise<Pair> {
  const { subject, issuer, names, from = wallClock() - 10_000, lifetime = YEAR } = request;
  const issuerKey = issuer && createPrivateKey(issuer.key.replaceAll("ED25519 ", ""));
  const algorithm =
    algorithms[(issuerKey?.asymmetricKeyType ?? request.algorithm) === "ec" ? "ec" : "ed25519"];
  const keys = await webcrypto.subtle.generateKey(algorithm, true, ["sign", "verify"]);
  if (!("privateKey" in keys)) throw new Error("No key pair was made.");
  const der = issuerKey?.export({ type: "pkcs8", format: "der" });

  const use = names ? x509.ExtendedKeyUsage.serverAuth : x509.ExtendedKeyUsage.clientAuth;
  const extensions: x509.Extension[] = issuer
    ? [new x509.ExtendedKeyUsageExtension([use])]
    : [new x509.BasicConstraintsExtension(true, undefined, true)];
  if (names) {
    extensions.push(
      new x509.SubjectAlternativeNameExtension(
        names.map((value) => ({ type: isIP(value) ? "ip" : "dns", value })),
      ),
    );
  }
  const certificate = await x509.X509CertificateGenerator.create({
    subject,
    issuer: issuer ? new x509.X509Certificate(issuer.cert).subjectName : subject,
    notBefore: new Date(from),
    notAfter: new Date(from + lifetime),
    publicKey: keys.publicKey,
    signingKey: der
      ? await webcrypto.subtle.importKey("pkcs8", der, algorithm, false, ["sign"])
      : keys.privateKey,
    signingAlgorithm: algorithm,
    extensions,
  });
  const key = KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" });
  return { cert: `${certificate.toString("pem")}\n`, key: key.toString() };
}
