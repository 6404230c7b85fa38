import { createSecureContext, rootCertificates, type SecureContext } from "node:tls";
import { readCertificates } from "./pem.js";
import type { TlsSettings } from "./transport.js";

export function secureContextFor({ ca, systemRoots, cert, key }: TlsSettings): SecureContext {
  const trusted = ca ? [readCertificates(ca), ...(systemRoots ? rootCertificates : [])] : undefined;
  return createSecureContext({ ca: trusted, cert, key });
}
