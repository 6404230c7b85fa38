import { between, type Config, conflictsWith, duration, parseDuration, t, url } from "terrasmith";
import { addressForms, parseAddress } from "../../api/ssh/address.js";
import { parsePins, pinForms } from "../../api/ssh/host-key.js";

type Test = (text: string) => string | undefined;

/** "" is always allowed: it is how a resource clears a value that the provider sets. */
function setting(description: string, test: Test = () => undefined) {
  return t
    .string()
    .optional()
    .check((text) => (text === "" ? undefined : test(text)))
    .describe(description);
}

/** A setting in which space at either end means nothing, such as the newline that `file()` keeps. */
function trimmed(description: string, test?: Test) {
  return setting(description, test).normalize((text) => text.trim());
}

const address: Test = (text) => (parseAddress(text) ? undefined : `must be ${addressForms}`);
const port = t.integer().optional().check(between(1, 65535));
const pins: Test = (text) => {
  if (parsePins(text)) return undefined;
  const isCertificate = /@cert-authority|-cert-v01@/.test(text);
  return `must be ${pinForms}${isCertificate ? ". SSH certificates and their authorities are not supported" : ""}`;
};
const word: Test = (text) => (/^[!-~]+$/.test(text) ? undefined : "must be one word of ASCII text");
const hexadecimal: Test = (text) =>
  /^[\da-f-]+$/i.test(text) ? undefined : 'must be an ID or its start, such as "5456bd7a"';
const path: Test = (text) =>
  text.includes("-----BEGIN") ? "must be a path, but holds a key. Use the setting without _path" : undefined;
const base64: Test = (text) =>
  /^[A-Za-z\d+/=\s]+$/.test(text) ? undefined : "must be base64. Use base64encode() or filebase64()";

function onePort(host: string | undefined, given: number | undefined, name: string): string | undefined {
  const inHost = parseAddress(host ?? "")?.port;
  return inHost && given && inHost !== given
    ? `has one port in ${name}host and another in ${name}port`
    : undefined;
}

const shell_timeout = setting(
  "How long the target's shell may take to answer, start-up files included. `45s` by default.",
  (text) => duration().test(text) ?? (parseDuration(text) > 0 ? undefined : "must be more than zero"),
);

const ssh = {
  host: trimmed(
    "A name or IP address, with an optional port: `db`, `10.0.0.5:2222`, `::1`, `[::1]:2222`.",
    address,
  ),
  port: port.describe("The port, unless `host` has one. 22 by default."),
  user: trimmed("The account to log in to."),
  private_key: setting(
    "An RSA, ECDSA or Ed25519 key in OpenSSH or PEM form. ssh-agent is tried after it.",
  ).redact(),
  private_key_path: setting("A file that holds the key. It beats `private_key`.", path),
  passphrase: setting("The key's passphrase.").redact(),
  passphrase_path: setting("A file that holds the passphrase. It beats `passphrase`."),
  host_key: setting(
    "The host's public keys or SHA256 fingerprints, one a line. Without it the host is not checked.",
    pins,
  ),
  connect_timeout: setting("How long to keep trying to log in. `3m` by default.", duration().test),
  shell_timeout,
  bastion_host: trimmed("A host to connect through, in the same forms as `host`.", address),
  bastion_port: port.describe("The bastion's port, unless `bastion_host` has one. 22 by default."),
  bastion_user: trimmed("The account on the bastion. `user` by default."),
  bastion_private_key: setting(
    "The key for the bastion. By default, the host's key and passphrase.",
  ).redact(),
  bastion_private_key_path: setting("A file that holds that key. It beats `bastion_private_key`.", path),
  bastion_passphrase: setting("The passphrase of the bastion's key.").redact(),
  bastion_host_key: setting("Like `host_key`, for the bastion.", pins),
};

const kubernetes = {
  kubeconfig_base64: trimmed("A kubeconfig, in base64.", base64).redact(),
  context_name: trimmed('The context to use. `""` is the current one.'),
  namespace: trimmed("The pod's namespace. `default` by default, whatever the context says."),
  pod: trimmed("The pod's name."),
  container: trimmed("The container, if the pod has several."),
  shell_timeout,
};

const nomad = {
  host: trimmed("The URL of a Nomad agent.", url().test),
  secret_id: trimmed("An ACL token.", word).redact(),
  allocation_id: trimmed("The allocation's ID, or enough of its start to match only one.", hexadecimal),
  task_name: trimmed("The task's name."),
  shell_timeout,
};

const kinds = {
  ssh: t
    .object(ssh)
    .optional()
    .check(
      (given) =>
        onePort(given.host, given.port, "") ?? onePort(given.bastion_host, given.bastion_port, "bastion_"),
    )
    .describe("A host. Needs `host`, `user`, and a key or ssh-agent."),
  kubernetes: t
    .object(kubernetes)
    .optional()
    .describe("A pod. Needs `kubeconfig_base64`, `context_name` and `pod`."),
  nomad: t.object(nomad).optional().describe("A Nomad task. Needs `host`, `allocation_id` and `task_name`."),
};

export type Transport = Config<typeof kinds>;
export type SshTransport = Config<typeof ssh>;
export type KubernetesTransport = Config<typeof kubernetes>;
export type NomadTransport = Config<typeof nomad>;

export const defaultTransport = t
  .dynamic(t.object(kinds))
  .optional()
  .describe("Defaults for each kind of transport: an object with any of `ssh`, `kubernetes` and `nomad`.");

export const transport = t
  .dynamic(
    t.object(kinds).check(conflictsWith("ssh", "kubernetes", "nomad"), conflictsWith("kubernetes", "nomad")),
  )
  .optional()
  .describe(
    "Where to connect: an object with one of `ssh`, `kubernetes` and `nomad`. " +
      "Settings that it leaves out come from the provider's `transport`.",
  );
