import { X509Certificate } from "node:crypto";

const MONTH = 31 * 24 * 60 * 60 * 1000;

/** Takes base64 of PEM. A certificate that cannot be read is of no more use than an expired one. */
export function expiresWithinAMonth(certificate: string): boolean {
  try {
    return Date.parse(new X509Certificate(Buffer.from(certificate, "base64")).validTo) < Date.now() + MONTH;
  } catch {
    return true;
  }
}
