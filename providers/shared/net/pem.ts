import { X509Certificate } from "node:crypto";

export interface PemBlock {
  readonly label: string;
  /** `Proc-Type` and `DEK-Info`, on a key encrypted the legacy way. */
  readonly headers: Readonly<Record<string, string>>;
  /** Base64, without white space. */
  readonly body: string;
}

export type PemKind = "certificate" | "private key";

/** Its message follows an attribute's name ("must be ..."), and never quotes the text. */
export class PemError extends Error {}

const boundary = /-----(BEGIN|END) ([A-Z0-9 ]{1,64})-----/g;
const header = /^([A-Za-z-]+):(.*)$/;
const base64 = /^[A-Za-z0-9+/]+={0,2}$/;

/** Every whole block, however it is indented or wrapped and whatever text surrounds it. */
export function findPem(text: string): PemBlock[] {
  const marks = [...text.matchAll(boundary)];
  return marks.flatMap((begin, index) => {
    const end = marks[index + 1];
    const [mark, side, label = ""] = begin;
    if (side !== "BEGIN" || end?.[1] !== "END" || end[2] !== label) return [];

    const headers: Record<string, string> = {};
    let body = "";
    for (const line of text.slice(begin.index + mark.length, end.index).split(/[\r\n]/)) {
      const [, name, value = ""] = header.exec(line.trim()) ?? [];
      if (name) headers[name] = value.trim();
      else body += line.replace(/\s/g, "");
    }
    return base64.test(body) ? [{ label, headers, body }] : [];
  });
}

export function formatPem({ label, headers, body }: PemBlock): string {
  const headerLines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  return [
    `-----BEGIN ${label}-----`,
    ...(headerLines.length > 0 ? [...headerLines, ""] : []),
    ...(body.match(/.{1,64}/g) ?? []),
    `-----END ${label}-----\n`,
  ].join("\n");
}

/** The blocks of one kind. Others beside them, such as `EC PARAMETERS`, are passed over. */
export function readPem(text: string, kind: PemKind): [PemBlock, ...PemBlock[]] {
  const blocks = findPem(text);
  const [first, ...rest] = blocks.filter((block) => kindOf(block) === kind);
  const begun = [...text.matchAll(boundary)].filter(([, side]) => side === "BEGIN").length;
  if (first && begun === blocks.length) return [first, ...rest];
  const cause = begun > blocks.length ? describeDamage(text) : describeOtherText(text, blocks);
  throw new PemError(`must be a PEM ${kind}, but ${cause}`);
}

/** A clean bundle. Each certificate is parsed here, because Node's TLS ignores one that it cannot read. */
export function readCertificates(text: string): string {
  const certificates = readPem(text, "certificate").map(formatPem);
  for (const [index, certificate] of certificates.entries()) {
    try {
      new X509Certificate(certificate);
    } catch {
      throw new PemError(`must be a PEM certificate, but certificate ${index + 1} in it is not valid X.509`);
    }
  }
  return certificates.join("");
}

export function readPrivateKey(text: string): PemBlock {
  const [key, ...others] = readPem(text, "private key");
  if (others.length > 0) throw new PemError(`must be one PEM private key, but holds ${others.length + 1}`);
  return key;
}

export const pemCertificates = (text: string): string | undefined => refusal(readCertificates, text);
export const pemPrivateKey = (text: string): string | undefined => refusal(readPrivateKey, text);

function refusal(read: (text: string) => unknown, text: string): string | undefined {
  try {
    read(text);
    return undefined;
  } catch (error) {
    if (error instanceof PemError) return error.message;
    throw error;
  }
}

function kindOf({ label }: PemBlock): string {
  return label.endsWith("PRIVATE KEY") ? "private key" : label.toLowerCase();
}

function describeDamage(text: string): string {
  return text.includes("\\n")
    ? "has the two characters \\n where its line breaks belong"
    : "a block in it is cut short or damaged: each BEGIN line needs base64 text and a matching END line";
}

function describeOtherText(text: string, [block]: readonly PemBlock[]): string {
  const trimmed = text.trim();
  if (block) return `holds a block of type "${kindOf(block)}"`;
  if (trimmed === "") return "is empty";
  if (text.includes("B\0E\0G\0I\0N"))
    return "is UTF-16 text, as Windows PowerShell's > writes. Save it as UTF-8";
  if (findPem(Buffer.from(trimmed, "base64").toString()).length > 0) {
    return "is PEM text encoded as base64. Pass it through base64decode()";
  }
  if (/^(ssh-|ecdsa-sha2-|sk-)\S+ AAAA/.test(trimmed)) return "is an SSH public key";
  if (trimmed.startsWith("PuTTY-User-Key-File")) return "is a PuTTY key. Export it in OpenSSH format";
  if (/^([~./\\]|[A-Za-z]:[\\/]).{0,255}$|^.{1,255}\.(pem|crt|cer|key)$/i.test(trimmed)) {
    return "looks like a path. Read the file with file()";
  }
  return "has no -----BEGIN line";
}
