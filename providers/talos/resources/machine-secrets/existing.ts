// The three places that an existing cluster's secrets come from: a file, an older state and talos_gen_config.
import { readFile, stat } from "node:fs/promises";
import { messageOf, type State } from "terrasmith";
import { parseYaml } from "../../common/machine-config/parse-yaml.js";
import { parseConfig } from "../../common/machine-config/patch.js";
import { type Secrets, secretsOf } from "../../common/machine-config/secrets.js";
import { at, spelling } from "../../common/machine-config/tree.js";
import { issueAdmin } from "../../common/secrets/pki.js";
import { checkBase64, fromMachineSecrets, toMachineSecrets } from "../../common/secrets/schema.js";
import { ID, type schema } from "./schema.js";

type Existing = Promise<State<typeof schema>>;

/** A real secrets.yaml has about 9 kB. */
const MAX_FILE_BYTES = 1024 * 1024;

/** Where the file of `talosctl gen secrets` holds each secret. */
const KEYS_IN_FILE: readonly (readonly [keyof Secrets, string])[] = [
  ["cluster.id", "cluster.id"],
  ["cluster.secret", "cluster.secret"],
  ["cluster.token", "secrets.bootstraptoken"],
  ["cluster.aescbcEncryptionSecret", "secrets.aescbcencryptionsecret"],
  ["cluster.secretboxEncryptionSecret", "secrets.secretboxencryptionsecret"],
  ["machine.token", "trustdinfo.token"],
  ["cluster.etcd.ca.crt", "certs.etcd.crt"],
  ["cluster.etcd.ca.key", "certs.etcd.key"],
  ["cluster.ca.crt", "certs.k8s.crt"],
  ["cluster.ca.key", "certs.k8s.key"],
  ["cluster.aggregatorCA.crt", "certs.k8saggregator.crt"],
  ["cluster.aggregatorCA.key", "certs.k8saggregator.key"],
  ["cluster.serviceAccount.key", "certs.k8sserviceaccount.key"],
  ["machine.ca.crt", "certs.os.crt"],
  ["machine.ca.key", "certs.os.key"],
];

/** A cluster can run without discovery, and without encryption in etcd. */
const isOptional = (place: string): boolean => /^cluster\.(id|secret|\w+EncryptionSecret)$/.test(place);

export async function fromFile(path: string): Existing {
  try {
    const file = await stat(path);
    if (!file.isFile()) throw new Error("it is not a file");
    if (file.size > MAX_FILE_BYTES) throw new Error("it is larger than the limit of 1 MiB");
    return await withAdmin(
      parseSecrets(new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path))),
    );
  } catch (error) {
    throw new Error(
      `Cannot import the secrets in ${JSON.stringify(path)}: ${messageOf(error).replace(/\.$/, "")}.\n` +
        "The import ID is the path of a file from talosctl gen secrets. Its --from-controlplane-config flag " +
        "makes one for a cluster that exists.",
    );
  }
}

/** Up to its release 0.1.2, siderolabs/talos stored that file's text. */
export function fromVersion0({ machine_secrets }: Record<string, unknown>): Existing {
  return withAdmin(parseSecrets(String(machine_secrets)));
}

export async function fromGenConfig({
  control_plane_config,
  talos_version,
}: Record<string, unknown>): Existing {
  const secrets = secretsOf(parseConfig(String(control_plane_config)));
  const removed = KEYS_IN_FILE.map(([place]) => place).filter(
    (place) => !secrets[place] && !isOptional(place),
  );
  if (removed.length > 0) {
    throw new Error(
      `Cannot take the secrets of talos_gen_config: its control_plane_config has no ${removed.join(", ")}.\n` +
        "Take out the patch that deletes it and apply. Then add the moved block.",
    );
  }
  return { ...(await withAdmin(secrets)), ...(typeof talos_version === "string" && { talos_version }) };
}

function parseSecrets(text: string): Secrets {
  const [file, ...others] = parseYaml(text);
  if (at(file, "machine") !== undefined) throw new Error("it is a machine configuration");
  if (others.length > 0) throw new Error("it has more than one YAML document");
  if (at(file, "sops") !== undefined) throw new Error("it is encrypted with SOPS");
  const found = KEYS_IN_FILE.map(([place, key]) => {
    const value = spelling(at(file, ...key.split("."))) ?? "";
    if (value === "" && !isOptional(place)) throw new Error(`it has no ${key}`);
    const problem = key.startsWith("certs.") && checkBase64(value);
    if (problem) throw new Error(`its ${key} ${problem}`);
    return [place, value];
  });
  // There and back, which puts wrapped base64 on one line.
  return fromMachineSecrets(toMachineSecrets(Object.fromEntries(found)));
}

/** The version is the oldest that the secrets suit, as in siderolabs/talos. */
async function withAdmin(secrets: Secrets): Existing {
  const machine_secrets = toMachineSecrets(secrets);
  return {
    id: ID,
    talos_version: secrets["cluster.aescbcEncryptionSecret"] ? "v1.2" : "v1.3",
    machine_secrets,
    client_configuration: await issueAdmin(machine_secrets),
  };
}
