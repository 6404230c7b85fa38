// The one certificate that the server needs, written by hand because a library costs more to load than Node does.
import { generateKeyPairSync, randomBytes, sign } from "node:crypto";

export interface ServerIdentity {
  readonly der: Buffer;
  readonly cert: string;
  readonly key: string;
}

function element(tag: number, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat(parts);
  const { length } = body;
  const size =
    length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Uint8Array.of(tag, ...size), body]);
}

const sequence = (...parts: Uint8Array[]): Buffer => element(0x30, ...parts);
const objectId = (hex: string): Buffer => element(0x06, Buffer.from(hex, "hex"));
const generalizedTime = (time: number): Buffer =>
  element(0x18, Buffer.from(new Date(time).toISOString().replace(/[-:T]|\.\d+/g, "")));

const ecdsaWithSha256 = "2a8648ce3d040302";
const commonName = "550403";
const subjectAltName = "551d11";
const day = 86_400_000;

/** Self-signed for "localhost". Terraform learns it from the handshake line and trusts nothing else. */
export function createServerIdentity(): ServerIdentity {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const host = Buffer.from("localhost");
  const algorithm = sequence(objectId(ecdsaWithSha256));
  const name = sequence(element(0x31, sequence(objectId(commonName), element(0x0c, host))));
  const now = Date.now();
  const unsigned = sequence(
    element(0xa0, element(0x02, Uint8Array.of(2))),
    element(0x02, Uint8Array.of(1), randomBytes(15)),
    algorithm,
    name,
    sequence(generalizedTime(now - day), generalizedTime(now + 365 * day)),
    name,
    publicKey.export({ type: "spki", format: "der" }),
    element(0xa3, sequence(sequence(objectId(subjectAltName), element(0x04, sequence(element(0x82, host)))))),
  );
  const der = sequence(
    unsigned,
    algorithm,
    element(0x03, Uint8Array.of(0), sign("sha256", unsigned, privateKey)),
  );
  return {
    der,
    cert: `-----BEGIN CERTIFICATE-----\n${der.toString("base64").replace(/.{1,64}/g, "$&\n")}-----END CERTIFICATE-----\n`,
    key: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
  };
}

export function derFromPem(pem: string): Buffer {
  return Buffer.from(pem.replace(/-----[^-]+-----/g, ""), "base64");
}
