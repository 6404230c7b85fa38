import { ProviderError, parseDuration } from "terrasmith";
import { parseAddress } from "../../api/ssh/address.js";
import { parsePins } from "../../api/ssh/host-key.js";
import type { Hop, Secret, SshSettings } from "../../api/ssh/pool.js";
import { required, shellTimeoutOf } from "./merge.js";
import type { SshTransport } from "./schema.js";

/** The settings of a merged `ssh` transport, with their defaults filled in. */
export function sshSettings(given: SshTransport): SshSettings {
  const agent = process.env.SSH_AUTH_SOCK || undefined;
  const host: Hop = {
    ...endpoint(required("ssh", given, "host"), given.port),
    user: required("ssh", given, "user"),
    key: secret("private_key", given.private_key, given.private_key_path),
    passphrase: secret("passphrase", given.passphrase, given.passphrase_path),
    agent,
    pins: parsePins(given.host_key ?? ""),
    pinSetting: "host_key",
  };
  if (!host.key && !agent) {
    const message =
      "The ssh transport needs private_key, private_key_path, or an ssh-agent in SSH_AUTH_SOCK.";
    throw new ProviderError(message, { path: "transport" });
  }
  return {
    ...host,
    bastion: bastion(given, host),
    connectTimeout: parseDuration(given.connect_timeout || "3m"),
    shellTimeout: shellTimeoutOf(given),
  };
}

function bastion(given: SshTransport, host: Hop): Hop | undefined {
  if (!given.bastion_host) return undefined;
  const key = secret("bastion_private_key", given.bastion_private_key, given.bastion_private_key_path);
  return {
    ...host,
    ...endpoint(given.bastion_host, given.bastion_port),
    ...(key && { key, passphrase: secret("bastion_passphrase", given.bastion_passphrase) }),
    user: given.bastion_user || host.user,
    pins: parsePins(given.bastion_host_key ?? ""),
    pinSetting: "bastion_host_key",
  };
}

function endpoint(text: string, port = 22): { host: string; port: number } {
  return { host: text, port, ...parseAddress(text) };
}

/** A path wins even when it is the provider's and the text is the resource's, as in the origin. */
function secret(setting: string, text?: string, path?: string): Secret | undefined {
  if (path) return { setting: `${setting}_path`, path };
  return text ? { setting, text } : undefined;
}
