import "reflect-metadata";
import { KeyObject, randomBytes, webcrypto } from "node:crypto";
import * as x509 from "@peculiar/x509";

export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

export interface LoopbackCertificates {
  readonly ca: string;
  readonly server: KeyPair;
  readonly client: KeyPair;
}

const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const day = 24 * 60 * 60 * 1000;

/** A new certificate authority, with a server certificate for loopback and a client certificate. */
export async function loopbackCertificates(): Promise<LoopbackCertificates> {
  const newKeys = () => webcrypto.subtle.generateKey(algorithm, true, ["sign", "verify"]);
  const authority = await newKeys();
  const issuer = `CN=Simulator CA ${randomBytes(4).toString("hex")}`;

  async function issue(subject: string, extensions: x509.Extension[]): Promise<KeyPair> {
    const { publicKey, privateKey } = subject === issuer ? authority : await newKeys();
    const certificate = await x509.X509CertificateGenerator.create({
      subject,
      issuer,
      notBefore: new Date(Date.now() - day),
      notAfter: new Date(Date.now() + 365 * day),
      publicKey,
      signingKey: authority.privateKey,
      signingAlgorithm: algorithm,
      extensions,
    });
    const key = KeyObject.from(privateKey).export({ type: "pkcs8", format: "pem" });
    return { cert: `${certificate.toString("pem")}\n`, key: key.toString() };
  }

  const ca = await issue(issuer, [
    new x509.BasicConstraintsExtension(true, undefined, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
  ]);
  const server = await issue("CN=localhost", [
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
    new x509.SubjectAlternativeNameExtension([
      { type: "dns", value: "localhost" },
      // Proxy variables never apply to "localhost" or a loopback address, so proxy tests use this name.
      { type: "dns", value: "proxied.localhost" },
      { type: "ip", value: "127.0.0.1" },
      { type: "ip", value: "::1" },
    ]),
  ]);
  const client = await issue("CN=client", [
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.clientAuth]),
  ]);
  return { ca: ca.cert, server, client };
}
