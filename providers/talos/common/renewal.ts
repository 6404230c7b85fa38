import { X509Certificate } from "node:crypto";
import { type PrivateValue, privateValue, t } from "terrasmith";

const flag = t.boolean();

/** Set by a refresh, because a plan is made twice and one that read the clock could disagree with itself. */
export const renewalDue: PrivateValue<typeof flag> = privateValue("renewalDue", flag);

/**
 * Whether a certificate has no more than `margin(lifetime)` milliseconds left, by default a third of its life.
 * One that cannot be read is left alone.
 */
export function isDueForRenewal(
  certificate: string,
  margin = (lifetime: number): number => lifetime / 3,
): boolean {
  try {
    const { validFrom, validTo } = new X509Certificate(certificate);
    const end = Date.parse(validTo);
    return end - Date.now() <= margin(end - Date.parse(validFrom));
  } catch {
    return false;
  }
}
