import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import tls, { type PeerCertificate, type SecureContext } from "node:tls";

/** Whom to trust, and what to show. Certificates and keys are PEM text, which may be indented or have CRLF. */
export interface TlsSettings {
  /** The certificates to trust in place of Node's own. */
  readonly ca?: string | undefined;
  /** Trust Node's own certificates as well as `ca`. */
  readonly systemRoots?: boolean | undefined;
  /** Skips the checks of the server's certificate and name. */
  readonly insecure?: boolean | undefined;
  /** The client's certificate, and any that lead from it to its authority. */
  readonly cert?: string | undefined;
  /** The unencrypted key of `cert`. */
  readonly key?: string | undefined;
  /** The name to expect in the server's certificate, when it is not the host's. */
  readonly serverName?: string | undefined;
}

/** Parsing a bundle of authorities takes longer than a handshake. */
const contexts = new WeakMap<TlsSettings, SecureContext>();

/** The context that the client makes of these settings, for a library that does its own handshake. */
export function secureContextFor(settings: TlsSettings): SecureContext {
  const context = contexts.get(settings) ?? createContext(settings);
  contexts.set(settings, context);
  return context;
}

function createContext({ ca, systemRoots, cert, key }: TlsSettings): SecureContext {
  if (!cert !== !key) throw new Error("A client certificate and its key must be given together.");
  const options = {
    ca: ca
      ? [...certificatesIn(ca, "certificate authority"), ...(systemRoots ? defaultRoots() : [])]
      : undefined,
    cert: cert ? certificatesIn(cert, "client certificate").join("") : undefined,
    key: key?.replace(/^[^\S\n]+/gm, "") || undefined,
    // As in Go, a trusted certificate need not be a root: kubeconfigs often hold an intermediate one.
    allowPartialTrustChain: Boolean(ca),
  };
  try {
    return tls.createSecureContext(options);
  } catch (error) {
    const cause = error instanceof Error && "reason" in error ? ` (${error.reason})` : "";
    throw new Error(`The client's key must be the unencrypted PEM key of its certificate${cause}.`);
  }
}

/** Checks that a certificate is for a host. An address is left to OpenSSL, which knows every spelling of IPv6. */
export function checkName(expected: string, certificate: PeerCertificate): Error | undefined {
  if (!isIP(expected)) return tls.checkServerIdentity(expected, certificate);
  if (new X509Certificate(certificate.raw).checkIP(expected)) return undefined;
  const message = `The server's certificate is for ${certificate.subjectaltname ?? "no name"}, not ${expected}`;
  return Object.assign(new Error(message), { code: "ERR_TLS_CERT_ALTNAME_INVALID" });
}

/** Each is parsed here, because Node's TLS ignores a certificate that it cannot read. */
function certificatesIn(text: string, what: string): string[] {
  const bodies = text.split("-----BEGIN CERTIFICATE-----").slice(1);
  if (bodies.length === 0) {
    throw new Error(`The ${what} must be PEM text with a BEGIN CERTIFICATE line, and not a path or base64.`);
  }
  return bodies.map((body, index) => {
    try {
      return new X509Certificate(Buffer.from(body.slice(0, body.indexOf("-----END")), "base64")).toString();
    } catch {
      throw new Error(`The ${what} must be PEM text, but certificate ${index + 1} in it is damaged.`);
    }
  });
}

/** What Node trusts when it is given no `ca`. From Node 22.15 this is `tls.getCACertificates()`. */
function defaultRoots(): readonly string[] {
  const extra = process.env.NODE_EXTRA_CA_CERTS;
  try {
    return extra ? [...tls.rootCertificates, readFileSync(extra, "utf8")] : tls.rootCertificates;
  } catch {
    // Node has warned of the file at start, and goes on without it.
    return tls.rootCertificates;
  }
}
