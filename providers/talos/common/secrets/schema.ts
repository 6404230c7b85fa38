// The attributes in which the types of siderolabs/talos pass a cluster's secrets around.
import { type State, t } from "terrasmith";
import { clientConfiguration } from "../client-configuration.js";
import { checkTalosVersion } from "../machine-config/format.js";
import { DEFAULT_TALOS_VERSION } from "../machine-config/generate/defaults.js";
import type { Secrets } from "../machine-config/secrets.js";

/** Line breaks are allowed, as they are by Go's decoder and written by the `base64` command. */
export function checkBase64(text: string): string | undefined {
  const compact = text.replace(/\s/g, "");
  if (compact.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(compact)) return undefined;
  const advice = text.includes("-----BEGIN") ? ", but is plain PEM. Pass it through base64encode()" : "";
  return `must be base64 of PEM${advice}`;
}

/** Base64 on one line, as Talos writes it. */
export const tidyBase64 = (text: string): string => Buffer.from(text, "base64").toString("base64");

const encoded = t.string().check(checkBase64);
const secret = t.string().sensitive();
const authority = t.object({
  cert: encoded.describe("Its certificate, as base64 of PEM."),
  key: encoded.sensitive().describe("Its key, as base64 of PEM."),
});

const secretsAttributes = {
  cluster: t
    .object({
      id: t.string().describe("The name by which the discovery service knows the cluster."),
      secret: secret.describe("The key that hides the nodes' addresses from that service."),
    })
    .describe("The cluster's identity."),
  secrets: t
    .object({
      bootstrap_token: secret.describe("The token with which a kubelet joins."),
      secretbox_encryption_secret: secret.describe(
        "The key that encrypts Kubernetes secrets in etcd. Empty in secrets made for Talos 1.2.",
      ),
      aescbc_encryption_secret: secret.optional().describe("The key that did so up to Talos 1.2."),
    })
    .describe("The secrets of Kubernetes."),
  trustdinfo: t
    .object({ token: secret.describe("The token with which a worker gets its certificate.") })
    .describe("The secrets of trustd."),
  certs: t
    .object({
      etcd: authority.describe("The authority of etcd."),
      k8s: authority.describe("The authority of the Kubernetes API."),
      k8s_aggregator: authority.describe("The authority of its aggregation layer."),
      k8s_serviceaccount: t
        .object({ key: encoded.sensitive().describe("The key, as base64 of PEM.") })
        .describe("What signs the tokens of service accounts."),
      os: authority.describe("The authority of the Talos API."),
    })
    .describe("The certificate authorities."),
};

export const machineSecrets = t
  .object(secretsAttributes)
  .describe("The cluster's certificate authorities, keys and tokens.");

export const issuedClient = clientConfiguration
  .computed()
  .describe("An administrator's credentials for the Talos API.");

export const secretsVersion = t
  .string()
  .optional()
  .computed()
  .check(checkTalosVersion)
  .describe(
    `The Talos version that decides which kinds of key are made, such as \`v1.12\`. By default \`${DEFAULT_TALOS_VERSION}\`.`,
  );

export const clusterName = t
  .string()
  .check((name) => (name.trim() === "" ? "must not be empty" : undefined))
  .describe("The cluster's name.");

export type MachineSecrets = State<typeof secretsAttributes>;

/** Lays secrets out as the attribute does. One that is absent is empty, but for the AES-CBC key, which is null. */
export function toMachineSecrets(secrets: Secrets): MachineSecrets {
  const get = (place: keyof Secrets): string => secrets[place] ?? "";
  const aescbc_encryption_secret = get("cluster.aescbcEncryptionSecret");
  return {
    cluster: { id: get("cluster.id"), secret: get("cluster.secret") },
    secrets: {
      bootstrap_token: get("cluster.token"),
      secretbox_encryption_secret: get("cluster.secretboxEncryptionSecret"),
      ...(aescbc_encryption_secret && { aescbc_encryption_secret }),
    },
    trustdinfo: { token: get("machine.token") },
    certs: {
      etcd: { cert: get("cluster.etcd.ca.crt"), key: get("cluster.etcd.ca.key") },
      k8s: { cert: get("cluster.ca.crt"), key: get("cluster.ca.key") },
      k8s_aggregator: { cert: get("cluster.aggregatorCA.crt"), key: get("cluster.aggregatorCA.key") },
      k8s_serviceaccount: { key: get("cluster.serviceAccount.key") },
      os: { cert: get("machine.ca.crt"), key: get("machine.ca.key") },
    },
  };
}

export function fromMachineSecrets({ cluster, secrets, trustdinfo, certs }: MachineSecrets): Secrets {
  return {
    "machine.token": trustdinfo.token,
    "machine.ca.crt": tidyBase64(certs.os.cert),
    "machine.ca.key": tidyBase64(certs.os.key),
    "cluster.id": cluster.id,
    "cluster.secret": cluster.secret,
    "cluster.token": secrets.bootstrap_token,
    "cluster.aescbcEncryptionSecret": secrets.aescbc_encryption_secret ?? "",
    "cluster.secretboxEncryptionSecret": secrets.secretbox_encryption_secret,
    "cluster.ca.crt": tidyBase64(certs.k8s.cert),
    "cluster.ca.key": tidyBase64(certs.k8s.key),
    "cluster.aggregatorCA.crt": tidyBase64(certs.k8s_aggregator.cert),
    "cluster.aggregatorCA.key": tidyBase64(certs.k8s_aggregator.key),
    "cluster.serviceAccount.key": tidyBase64(certs.k8s_serviceaccount.key),
    "cluster.etcd.ca.crt": tidyBase64(certs.etcd.cert),
    "cluster.etcd.ca.key": tidyBase64(certs.etcd.key),
  };
}

/** The warning of a plan that destroys a cluster's secrets. */
export const LOCKED_OUT =
  "A cluster's secrets will be destroyed.\nEvery node that still runs with them will be locked out: no other credentials can manage or reset it.";
