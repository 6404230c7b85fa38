import { readFile } from "node:fs/promises";
import type { ParsedKey } from "ssh2";
import { messageOf } from "terrasmith";
import { SettingError, type Target } from "../target.js";
import { certificatesIn } from "./certificates.js";
import { Connector } from "./connector.js";
import { defaultTiming, type Timing } from "./dial.js";
import type { Pin } from "./host-key.js";
import { parsePrivateKey } from "./private-key.js";
import { SshTarget, type SshTargetSettings } from "./ssh-target.js";

/** Text that is given in place, or as the path of a file. `setting` names its source in errors. */
export type Secret = { readonly setting: string } & ({ readonly text: string } | { readonly path: string });

export interface Hop {
  readonly host: string;
  readonly port: number;
  readonly user: string;
  readonly key?: Secret;
  readonly passphrase?: Secret;
  readonly agent?: string;
  readonly pins?: readonly Pin[];
  readonly pinSetting: string;
}

export interface SshSettings extends Hop, SshTargetSettings {
  readonly bastion?: Hop;
}

/** Hands out targets that share the connections of each host and identity. */
export class SshPool {
  private readonly connectors = new Map<string, Connector>();
  private readonly keys = new Map<string, ParsedKey | SettingError>();
  private readonly nextLogin = new Map<string, number>();
  private readonly timing: Timing;

  constructor(timing: Partial<Timing> = {}) {
    this.timing = { ...defaultTiming, ...timing };
  }

  /** Reads and checks the keys, and connects to nothing yet. */
  async target(settings: SshSettings): Promise<Target> {
    const bastion = settings.bastion && (await this.connector(settings.bastion));
    return new SshTarget(await this.connector(settings, bastion), settings);
  }

  close(): void {
    for (const connector of this.connectors.values()) connector.close();
  }

  private async connector(hop: Hop, bastion?: Connector): Promise<Connector> {
    const { host, port, user, agent, pins, pinSetting } = hop;
    const key = hop.key && (await this.key(hop.key, hop.passphrase));
    const certificates = hop.key && (await certificatesWith(hop.key));
    const route = bastion && [...this.connectors.values()].indexOf(bastion);
    const id = JSON.stringify([host, port, user, key?.getPublicSSH().toString("base64"), agent, pins, route]);
    const { timing, nextLogin } = this;
    const connector =
      this.connectors.get(id) ??
      new Connector(
        { host, port, user, key, certificates, agent, pins, pinSetting },
        { timing, bastion, nextLogin },
      );
    this.connectors.set(id, connector);
    return connector;
  }

  /** Decrypting a key blocks for most of a second, so each is parsed once. */
  private async key(source: Secret, passphraseSource?: Secret): Promise<ParsedKey> {
    const text = await read(source);
    const passphrase = passphraseSource && (await read(passphraseSource));
    const id = JSON.stringify([source.setting, text, passphrase]);
    const key = this.keys.get(id) ?? parse(source.setting, text, passphrase);
    this.keys.set(id, key);
    if (key instanceof SettingError) throw key;
    return key;
  }
}

function parse(setting: string, text: string, passphrase: string | undefined): ParsedKey | SettingError {
  try {
    return parsePrivateKey(text, passphrase);
  } catch (error) {
    return new SettingError(`The key in ${setting} ${messageOf(error).replace(/\.$/, "")}.`);
  }
}

async function read(secret: Secret): Promise<string> {
  if ("text" in secret) return secret.text;
  const { setting, path } = secret;
  const text = await readFile(path, "utf8").catch((error: unknown) => {
    const hint = path.startsWith("~") ? " Wrap a path that starts with ~ in pathexpand()." : "";
    throw new SettingError(`Could not read ${setting}: ${messageOf(error)}.${hint}`);
  });
  if (!text.includes("\0")) return text.trim();
  throw new SettingError(`The file in ${setting} is UTF-16, or is not text. Save it as UTF-8.`);
}

/** The certificates that come with a key: in its text, or beside its file, where OpenSSH looks for one. */
async function certificatesWith(key: Secret): Promise<Buffer[]> {
  return certificatesIn(
    "text" in key ? key.text : await readFile(`${key.path}-cert.pub`, "utf8").catch(() => ""),
  );
}
