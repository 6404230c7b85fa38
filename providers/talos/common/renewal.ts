import { X509Certificate } from "node:crypto";

/** Whether a third or less of a certificate's life is left. One that cannot be read is left alone. */
export function isDueForRenewal(certificate: string): boolean {
  try {
    const { validFrom, validTo } = new X509Certificate(certificate);
    const end = Date.parse(validTo);
    return end - Date.now() <= (end - Date.parse(validFrom)) / 3;
  } catch {
    return false;
  }
}
