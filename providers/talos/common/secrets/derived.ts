// Client certificates that follow from a cluster's secrets alone, so that each run gives the same ones.
// The labels and the order of the derived bytes are those of siderolabs/talos, whose results these must equal.
import { hkdfSync } from "node:crypto";
import { type Context, parseDuration } from "terrasmith";
import type { ClientConfiguration } from "../client-configuration.js";
import { type Authority, certifyClient, type Validity } from "./certificates.js";
import { encodeKey, type KeyPair, keyFromSeed, readAuthority } from "./keys.js";
import { type MachineSecrets, tidyBase64 } from "./schema.js";
import { DEFAULT_TTL, parseTimestamp } from "./validity-schema.js";

export interface Derivation {
  readonly machine_secrets: MachineSecrets;
  readonly cluster_name: string;
  readonly not_before?: string | undefined;
  readonly crt_ttl?: string | undefined;
}

type Warn = Context["warn"];

export function deriveTalosAdmin(inputs: Derivation, warn: Warn): ClientConfiguration {
  const { os } = inputs.machine_secrets.certs;
  const authority = readAuthority("os", os);
  const validity = validityOf(inputs, authority, warn);
  const bytes = derive(os.key, "talos-clientconfig", [inputs.cluster_name], validity);
  const type = authority.key.asymmetricKeyType === "ed25519" ? "ed25519" : "p256";
  const key = keyFromSeed(type, bytes.subarray(16));
  const request = { organization: "os:admin", key, serial: bytes.subarray(0, 16), ...validity };
  return {
    ca_certificate: tidyBase64(os.cert),
    client_certificate: btoa(certifyClient(request, authority)),
    client_key: encodeKey(key, "PRIVATE KEY"),
  };
}

export function deriveKubernetesAdmin(inputs: Derivation & { endpoint: string }, warn: Warn): KeyPair {
  const { k8s } = inputs.machine_secrets.certs;
  const authority = readAuthority("k8s", k8s);
  const validity = validityOf(inputs, authority, warn);
  const bytes = derive(k8s.key, "talos-kubeconfig", [inputs.cluster_name, inputs.endpoint], validity);
  const key = keyFromSeed("p256", bytes.subarray(0, 32));
  const subject = { organization: "system:masters", commonName: "admin" };
  const request = { ...subject, key, serial: bytes.subarray(32), keyEncipherment: true, ...validity };
  return { crt: btoa(certifyClient(request, authority)), key: encodeKey(key) };
}

/** 48 bytes, for a key and a serial number, that only the holder of the authority's key can work out. */
function derive(authorityKey: string, purpose: string, names: string[], validity: Validity): Buffer {
  const times = [validity.notBefore, validity.notAfter].map((time) => Math.floor(time.getTime() / 1000));
  const info = [purpose, "v1", ...names, ...times].join(":");
  return Buffer.from(hkdfSync("sha256", Buffer.from(authorityKey, "base64"), `${purpose}-v1`, info, 48));
}

function validityOf({ not_before, crt_ttl }: Derivation, { certificate }: Authority, warn: Warn): Validity {
  if (not_before === undefined) {
    return { notBefore: new Date(certificate.validFrom), notAfter: new Date(certificate.validTo) };
  }
  const start = parseTimestamp(not_before);
  const notAfter = new Date(start + parseDuration(crt_ttl ?? DEFAULT_TTL));
  if (notAfter.getTime() < Date.now()) {
    warn(`The certificate expired on ${notAfter.toISOString()}. Move not_before forward for a new one.`, {
      path: "not_before",
    });
  }
  return { notBefore: new Date(start), notAfter };
}
