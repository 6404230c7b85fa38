// The one certificate that the server needs, written by hand because a library costs more to load than Node does.
import { generateKeyPairSync, sign } from "node:crypto";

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

const ecdsaWithSha256 = "2a8648ce3d040302";
const commonName = "550403";
const subjectAltName = "551d11";

/** Self-signed for "localhost". Terraform learns it from the handshake line and trusts nothing else. */
export function createServerIdentity(): ServerIdentity {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const host = Buffer.from("localhost");
  const algorithm = sequence(objectId(ecdsaWithSha256));
  const name = sequence(element(0x31, sequence(objectId(commonName), element(0x0c, host))));
  const unsigned = sequence(
    element(0xa0, element(0x02, Uint8Array.of(2))),
    element(0x02, Uint8Array.of(1)),
    algorithm,
    name,
    // The key dies with the process, so the dates need only be ones that no clock can trip over.
    sequence(element(0x17, Buffer.from("700101000000Z")), element(0x18, Buffer.from("99991231235959Z"))),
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
