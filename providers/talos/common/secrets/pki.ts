// A new cluster's secrets, and certificates for its administrator.
import { generateKeyPair, type KeyObject, randomBytes, randomInt } from "node:crypto";
import { promisify } from "node:util";
import type { ClientConfiguration } from "../client-configuration.js";
import type { Secrets } from "../machine-config/secrets.js";
import { certifyAuthority, certifyClient, type Validity } from "./certificates.js";
import { encodeKey, type KeyPair, readAuthority } from "./keys.js";
import { type MachineSecrets, toMachineSecrets } from "./schema.js";

const DAY = 24 * 60 * 60 * 1000;
/** So that a node whose clock is a little behind accepts a certificate at once. */
const BACKDATING = 5 * 60 * 1000;

/** Everything secret about a new cluster, as `talosctl gen secrets` makes it for this format. */
export async function generateSecrets(format: number): Promise<Secrets> {
  const [os, kubernetes, aggregator, etcd, serviceAccount] = await Promise.all([
    newAuthority("ed25519", "talos"),
    newAuthority("ec", "kubernetes"),
    newAuthority("ec"),
    newAuthority("ec", "etcd"),
    newKey(format >= 7 ? "rsa" : "ec"),
  ]);
  const random = (): string => randomBytes(32).toString("base64");
  return {
    "machine.token": token(),
    "machine.ca.crt": os.crt,
    "machine.ca.key": os.key,
    "cluster.id": format >= 14 ? random() : `${randomBytes(32).toString("base64url")}=`,
    "cluster.secret": random(),
    "cluster.token": token(),
    ...(format >= 3
      ? { "cluster.secretboxEncryptionSecret": random() }
      : { "cluster.aescbcEncryptionSecret": random() }),
    "cluster.ca.crt": kubernetes.crt,
    "cluster.ca.key": kubernetes.key,
    "cluster.aggregatorCA.crt": aggregator.crt,
    "cluster.aggregatorCA.key": aggregator.key,
    "cluster.serviceAccount.key": encodeKey(serviceAccount),
    "cluster.etcd.ca.crt": etcd.crt,
    "cluster.etcd.ca.key": etcd.key,
  };
}

/** A new key, and a certificate with the `os:admin` role. By default it lasts a year, as Talos's own do. */
export async function issueAdmin({ certs }: MachineSecrets, days = 365): Promise<ClientConfiguration> {
  const authority = readAuthority("os", certs.os);
  const key = await newKey(authority.key.asymmetricKeyType === "ed25519" ? "ed25519" : "ec");
  const request = { organization: "os:admin", key, serial: randomBytes(16), ...fromNow(days) };
  return {
    ca_certificate: certs.os.cert,
    client_certificate: btoa(certifyClient(request, authority)),
    client_key: encodeKey(key),
  };
}

/** The two attributes of `talos_machine_secrets`, for a new cluster. */
export async function newCluster(
  format: number,
): Promise<{ machine_secrets: MachineSecrets; client_configuration: ClientConfiguration }> {
  const machine_secrets = toMachineSecrets(await generateSecrets(format));
  return { machine_secrets, client_configuration: await issueAdmin(machine_secrets) };
}

function token(): string {
  const word = (length: number): string => Array.from({ length }, () => randomInt(36).toString(36)).join("");
  return `${word(6)}.${word(16)}`;
}

async function newAuthority(type: "ed25519" | "ec", organization?: string): Promise<KeyPair> {
  const key = await newKey(type);
  const crt = certifyAuthority({ organization, key, serial: randomBytes(16), ...fromNow(3650) });
  return { crt: btoa(crt), key: encodeKey(key) };
}

async function newKey(type: "ed25519" | "ec" | "rsa"): Promise<KeyObject> {
  const generate = promisify(generateKeyPair);
  if (type === "ed25519") return (await generate(type, {})).privateKey;
  if (type === "ec") return (await generate(type, { namedCurve: "P-256" })).privateKey;
  return (await generate(type, { modulusLength: 4096 })).privateKey;
}

function fromNow(days: number): Validity {
  const start = Date.now() - BACKDATING;
  return { notBefore: new Date(start), notAfter: new Date(start + days * DAY) };
}
