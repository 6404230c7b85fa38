// X.509 certificates laid out as Go writes them. The same request always gives the same bytes, and they are
// those of siderolabs/talos, so an ephemeral certificate changes neither between runs nor with a migration.
import { createHash, createPublicKey, type KeyObject, sign, type X509Certificate } from "node:crypto";
import { p256 } from "@noble/curves/nist.js";
import { AsnConvert, OctetString } from "@peculiar/asn1-schema";
import * as x509 from "@peculiar/asn1-x509";
import { formatPem } from "../../../shared/net/pem.js";

export interface Validity {
  readonly notBefore: Date;
  readonly notAfter: Date;
}

export interface CertificateRequest extends Validity {
  readonly organization?: string | undefined;
  readonly commonName?: string;
  /** The subject's private key. */
  readonly key: KeyObject;
  /** Read as an unsigned number. */
  readonly serial: Buffer;
  /** Kubernetes gives its clients this use as well. */
  readonly keyEncipherment?: boolean;
}

export interface Authority {
  readonly certificate: X509Certificate;
  readonly key: KeyObject;
}

const OID = {
  organization: "2.5.4.10",
  commonName: "2.5.4.3",
  ed25519: "1.3.101.112",
  ecdsaWithSha256: "1.2.840.10045.4.3.2",
  rsaWithSha256: "1.2.840.113549.1.1.11",
};

const { digitalSignature, keyCertSign, keyEncipherment } = x509.KeyUsageFlags;

/** A self-signed certificate authority, as PEM. */
export function certifyAuthority(request: CertificateRequest): string {
  const keyId = createHash("sha1")
    .update(Buffer.from(publicKeyInfo(request.key).subjectPublicKey))
    .digest();
  return signed(request, subject(request), request.key, [
    extension(x509.id_ce_keyUsage, new x509.KeyUsage(digitalSignature | keyCertSign), true),
    extension(
      x509.id_ce_extKeyUsage,
      new x509.ExtendedKeyUsage([x509.id_kp_serverAuth, x509.id_kp_clientAuth]),
    ),
    extension(x509.id_ce_basicConstraints, new x509.BasicConstraints({ cA: true }), true),
    extension(x509.id_ce_subjectKeyIdentifier, new x509.SubjectKeyIdentifier(keyId)),
  ]);
}

/** A client certificate, as PEM. */
export function certifyClient(request: CertificateRequest, authority: Authority): string {
  const issuer = AsnConvert.parse(authority.certificate.raw, x509.Certificate).tbsCertificate;
  const keyId = issuer.extensions?.find(({ extnID }) => extnID === x509.id_ce_subjectKeyIdentifier);
  const keyIdentifier = keyId && AsnConvert.parse(keyId.extnValue, x509.KeyIdentifier);
  const usage = digitalSignature | (request.keyEncipherment ? keyEncipherment : 0);
  return signed(request, issuer.subject, authority.key, [
    extension(x509.id_ce_keyUsage, new x509.KeyUsage(usage), true),
    // A node refuses a client certificate that has any other use.
    extension(x509.id_ce_extKeyUsage, new x509.ExtendedKeyUsage([x509.id_kp_clientAuth])),
    ...(keyIdentifier
      ? [extension(x509.id_ce_authorityKeyIdentifier, new x509.AuthorityKeyIdentifier({ keyIdentifier }))]
      : []),
  ]);
}

function signed(
  request: CertificateRequest,
  issuer: x509.Name,
  issuerKey: KeyObject,
  extensions: x509.Extension[],
): string {
  const { algorithm, signature } = signer(issuerKey);
  const tbsCertificate = new x509.TBSCertificate({
    version: x509.Version.v3,
    serialNumber: unsignedInteger(request.serial),
    signature: algorithm,
    issuer,
    validity: new x509.Validity(request),
    subject: subject(request),
    subjectPublicKeyInfo: publicKeyInfo(request.key),
    extensions: new x509.Extensions(extensions),
  });
  const signatureValue = new Uint8Array(signature(Buffer.from(AsnConvert.serialize(tbsCertificate)))).buffer;
  const certificate = new x509.Certificate({ tbsCertificate, signatureAlgorithm: algorithm, signatureValue });
  const body = Buffer.from(AsnConvert.serialize(certificate)).toString("base64");
  return formatPem({ label: "CERTIFICATE", headers: {}, body });
}

/** Whether `certifyClient` can sign with this key: one of the three kinds that Talos has ever made. */
export function canSign(key: KeyObject): boolean {
  const { asymmetricKeyType: type, asymmetricKeyDetails: details } = key;
  return type === "ed25519" || type === "rsa" || details?.namedCurve === "prime256v1";
}

interface Signer {
  readonly algorithm: x509.AlgorithmIdentifier;
  readonly signature: (message: Buffer) => Uint8Array;
}

function signer(key: KeyObject): Signer {
  if (key.asymmetricKeyType === "ed25519") {
    const algorithm = new x509.AlgorithmIdentifier({ algorithm: OID.ed25519 });
    return { algorithm, signature: (message) => sign(null, message, key) };
  }
  if (key.asymmetricKeyType === "rsa") {
    const algorithm = new x509.AlgorithmIdentifier({ algorithm: OID.rsaWithSha256, parameters: null });
    return { algorithm, signature: (message) => sign("sha256", message, key) };
  }
  // Node signs ECDSA with a random nonce. This library derives it from the message, by RFC 6979.
  const scalar = Buffer.from(key.export({ format: "jwk" }).d ?? "", "base64url");
  return {
    algorithm: new x509.AlgorithmIdentifier({ algorithm: OID.ecdsaWithSha256 }),
    signature: (message) => p256.sign(message, scalar, { format: "der", lowS: false }),
  };
}

function subject({ organization, commonName }: CertificateRequest): x509.Name {
  const part = (type: string, printableString: string | undefined): x509.RelativeDistinguishedName[] => {
    if (printableString === undefined) return [];
    const value = new x509.AttributeValue({ printableString });
    return [new x509.RelativeDistinguishedName([new x509.AttributeTypeAndValue({ type, value })])];
  };
  return new x509.Name([...part(OID.organization, organization), ...part(OID.commonName, commonName)]);
}

function publicKeyInfo(key: KeyObject): x509.SubjectPublicKeyInfo {
  const encoded = createPublicKey(key).export({ type: "spki", format: "der" });
  return AsnConvert.parse(encoded, x509.SubjectPublicKeyInfo);
}

function extension(extnID: string, value: object, critical = false): x509.Extension {
  return new x509.Extension({ extnID, critical, extnValue: new OctetString(AsnConvert.serialize(value)) });
}

/** DER's shortest form, which has a leading zero only to keep the number positive. */
function unsignedInteger(bytes: Buffer): ArrayBuffer {
  const hex = bytes.toString("hex").replace(/^(00)+(?=.)/, "");
  return new Uint8Array(Buffer.from(/^[0-7]/.test(hex) ? hex : `00${hex}`, "hex")).buffer;
}
