import { readFileSync } from "node:fs";
import { createSecureContext, rootCertificates, type SecureContext } from "node:tls";
import { readCertificates } from "./pem.js";
import type { TlsSettings } from "./transport.js";

export function secureContextFor({ ca, systemRoots, cert, key }: TlsSettings): SecureContext {
  const trusted = ca ? [readCertificates(ca), ...(systemRoots ? defaultRoots() : [])] : undefined;
  // As in Go, a trusted certificate need not be a root: kubeconfigs often hold an intermediate one.
  return createSecureContext({ ca: trusted, cert, key, allowPartialTrustChain: true });
}

/** What Node trusts when it is given no `ca`. From Node 22.15 this is `tls.getCACertificates()`. */
function defaultRoots(): readonly string[] {
  const extra = process.env.NODE_EXTRA_CA_CERTS;
  try {
    return extra ? [...rootCertificates, readFileSync(extra, "utf8")] : rootCertificates;
  } catch {
    // Node has warned of the file at start, and goes on without it.
    return rootCertificates;
  }
}
