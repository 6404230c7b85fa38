import { createPrivateKey, type KeyObject } from "node:crypto";
import ssh2, { type ParsedKey } from "ssh2";
import { messageOf } from "terrasmith";
import { findPem, formatPem, type PemBlock, readPrivateKey } from "../../../shared/net/pem.js";
import { certificatesIn } from "./certificates.js";

const sshCurves = ["prime256v1", "secp384r1", "secp521r1"];
const opensshMagic = "openssh-key-v1\0";

/** Reads a key in OpenSSH, PKCS#1, SEC1 or PKCS#8 form. An error's message is a predicate, and holds no key text. */
export function parsePrivateKey(text: string, passphrase: string | undefined): ParsedKey {
  if (certificatesIn(text).length > 0 && findPem(text).length === 0) {
    throw new Error(
      "is an SSH certificate, and those are not supported. Give a private key that the host lists in authorized_keys",
    );
  }
  const isPublic = /^\s*(ssh-|ecdsa-|sk-|---- BEGIN SSH2 PUBLIC)/.test(text);
  if (isPublic || findPem(text).at(-1)?.label.endsWith("PUBLIC KEY")) {
    throw new Error("is a public key. Give the private half, usually the file without .pub");
  }
  const block = readPrivateKey(text);
  const encrypted = isEncrypted(block);
  if (encrypted && !passphrase) throw new Error("is encrypted, and no passphrase is set. Set one");

  // file() keeps a final newline, which is no part of a passphrase; a space may be.
  const secret = passphrase?.replace(/[\r\n]+$/, "");
  const pem = formatPem(block);
  const key =
    block.label === "OPENSSH PRIVATE KEY"
      ? ssh2.utils.parseKey(pem, secret)
      : ssh2.utils.parseKey(forSsh2(decode(pem, secret, encrypted)));
  if (!(key instanceof Error)) return key ?? damaged();
  if (/passphrase/i.test(key.message)) return wrongPassphrase();
  if (!encrypted) return damaged(key);
  throw new Error(
    "is damaged, or encrypted with an unsupported cipher. Run ssh-keygen -p -Z aes256-ctr on it",
  );
}

function isEncrypted(block: PemBlock): boolean {
  if (block.label !== "OPENSSH PRIVATE KEY") {
    return /^(-----BEGIN |Proc-Type: ?4,)ENCRYPTED/m.test(formatPem(block));
  }
  const cipher = opensshMagic.length + 4;
  const head = Buffer.from(block.body, "base64").toString("latin1", 0, cipher + 4);
  return head.startsWith(opensshMagic) && !head.endsWith("none");
}

function decode(pem: string, passphrase: string | undefined, encrypted: boolean): KeyObject {
  try {
    return createPrivateKey({ key: pem, passphrase });
  } catch (error) {
    return encrypted ? wrongPassphrase() : damaged(error);
  }
}

function wrongPassphrase(): never {
  throw new Error("could not be decrypted: the passphrase is wrong");
}

function damaged(cause?: unknown): never {
  // Parsers quote the input after a colon.
  const reason = cause ? ` (${messageOf(cause).replace(/:.*/s, "")})` : "";
  throw new Error(`is damaged, or not an RSA, ECDSA or Ed25519 key${reason}`);
}

/** ssh2 reads no PKCS#8, and Ed25519 only in OpenSSH's container. */
function forSsh2(key: KeyObject): string | Buffer {
  const type = key.asymmetricKeyType;
  const curve = key.asymmetricKeyDetails?.namedCurve ?? "";
  if (type === "rsa") return key.export({ type: "pkcs1", format: "pem" });
  if (type === "ed25519") return opensshContainer(key);
  if (type !== "ec") throw new Error(`is a key of type ${type}. Use RSA, ECDSA or Ed25519`);
  if (sshCurves.includes(curve)) return key.export({ type: "sec1", format: "pem" });
  throw new Error(
    `is on the curve ${curve}, which SSH does not have. In tls_private_key, set ecdsa_curve to "P256", "P384" or "P521"`,
  );
}

// The layout is in OpenSSH's PROTOCOL.key.
function opensshContainer(key: KeyObject): string {
  const { d = "", x = "" } = key.export({ format: "jwk" });
  const point = Buffer.from(x, "base64url");
  const publicPart = fields("ssh-ed25519", point);
  const pair = Buffer.concat([Buffer.from(d, "base64url"), point]);
  const privatePart = Buffer.concat([uint32(0), uint32(0), publicPart, fields(pair, "")]);
  const padding = Buffer.from([1, 2, 3, 4, 5, 6, 7].slice(0, (8 - (privatePart.length % 8)) % 8));
  const body = Buffer.concat([
    Buffer.from(opensshMagic),
    fields("none", "none", ""),
    uint32(1),
    fields(publicPart, Buffer.concat([privatePart, padding])),
  ]);
  return `-----BEGIN OPENSSH PRIVATE KEY-----\n${body.toString("base64")}\n-----END OPENSSH PRIVATE KEY-----\n`;
}

function fields(...values: (string | Buffer)[]): Buffer {
  return Buffer.concat(values.flatMap((value) => [uint32(value.length), Buffer.from(value)]));
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
