import { createHash } from "node:crypto";

/** A key that the host may present. A bare fingerprint does not tell its type. */
export interface Pin {
  readonly fingerprint: string;
  readonly type?: string;
}

export const pinForms =
  'one or more lines, each a public key ("ssh-ed25519 AAAA..."), a known_hosts entry or a fingerprint ("SHA256:...")';

/** Returns undefined for anything but `pinForms`. */
export function parsePins(text: string): Pin[] | undefined {
  const lines = text.split("\n").map((line) => line.trim());
  const pins = lines.filter((line) => line && !line.startsWith("#")).map(parsePin);
  return pins.length > 0 && pins.every((pin) => pin !== undefined) ? pins : undefined;
}

function parsePin(line: string): Pin | undefined {
  // "@revoked" and "@cert-authority" entries name keys that must not be taken for the host's own.
  if (line.startsWith("@")) return undefined;
  const [, type, base64] =
    /(?:^|\s)(ssh-ed25519|ssh-rsa|ecdsa-sha2-nistp\d{3})\s+(AAAA[\w+/=]+)/.exec(line) ?? [];
  if (base64) return { type, fingerprint: fingerprintOf(Buffer.from(base64, "base64")) };
  const [, fingerprint] = /(?:^|\s)(SHA256:[A-Za-z\d+/]{43})=?(?:\s|$)/.exec(line) ?? [];
  return fingerprint ? { fingerprint } : undefined;
}

export function fingerprintOf(key: Buffer): string {
  return `SHA256:${createHash("sha256").update(key).digest("base64").replace("=", "")}`;
}
