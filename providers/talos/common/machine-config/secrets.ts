import { at, type Mapping, spelling } from "./tree.js";

/** Where a control plane configuration holds each secret. Certificates and keys are base64 of PEM. */
const PLACES = [
  "machine.token",
  "machine.ca.crt",
  "machine.ca.key",
  "cluster.id",
  "cluster.secret",
  "cluster.token",
  "cluster.aescbcEncryptionSecret",
  "cluster.secretboxEncryptionSecret",
  "cluster.ca.crt",
  "cluster.ca.key",
  "cluster.aggregatorCA.crt",
  "cluster.aggregatorCA.key",
  "cluster.serviceAccount.key",
  "cluster.etcd.ca.crt",
  "cluster.etcd.ca.key",
] as const;

/** What makes a cluster itself. A secret is absent if the format has none or a patch removed it. */
export type Secrets = { readonly [Place in (typeof PLACES)[number]]?: string };

/** The secrets in a control plane configuration, with those it lacks taken from `spare`. */
export function secretsOf(config: readonly Mapping[], spare: Secrets = {}): Secrets {
  const main = config.find((document) => document.kind === undefined);
  const found = PLACES.map((place) => [place, spelling(at(main, ...place.split("."))) || spare[place]]);
  return Object.fromEntries(found.filter(([, value]) => value));
}

/** Stand-ins for trying patches on a cluster whose secrets do not exist yet. */
export const PLACEHOLDER_SECRETS: Secrets = Object.fromEntries(PLACES.map((place) => [place, "AAAA"]));
