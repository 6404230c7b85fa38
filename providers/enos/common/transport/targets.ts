import { readFile } from "node:fs/promises";
import { messageOf, ProviderError } from "terrasmith";
import type { SshPool } from "../../api/ssh/pool.js";
import { SettingError, type Target } from "../../api/target.js";
import { defaultTiming, type Timing } from "../../api/websocket/session.js";
import { type Kind, type Merged, merge, required, type SettingsOf, shellTimeoutOf } from "./merge.js";
import type { KubernetesTransport, NomadTransport, SshTransport, Transport } from "./schema.js";
import { sshSettings } from "./ssh-settings.js";

/** Turns transports into targets, which resources with the same settings share. */
export class Targets {
  private pool: Promise<SshPool> | undefined;
  private readonly openers: { [K in Kind]: (given: SettingsOf[K]) => Promise<Target> } = {
    ssh: (given) => this.host(given),
    kubernetes: shared(pod),
    nomad: shared(task),
  };

  constructor(private readonly defaults: Transport | undefined) {}

  /** Runs `work` on the target, and blames a faulty setting on the transport. */
  async use<T>(own: Transport | undefined, work: (target: Target) => T | Promise<T>): Promise<T> {
    try {
      return await work(await this.target(merge(this.defaults, own)));
    } catch (error) {
      throw error instanceof SettingError ? new ProviderError(error.message, { path: "transport" }) : error;
    }
  }

  /** Finds what can be found at plan time. It connects to nothing, and leaves key files alone: an apply may write them. */
  async check(own: Transport | undefined): Promise<void> {
    const { kind, settings } = merge(this.defaults, own);
    if (kind === "ssh") {
      const { key, passphrase, bastion } = sshSettings(settings);
      if ([key, passphrase, bastion?.key].some((secret) => secret && "path" in secret)) return;
    }
    await this.use(own, () => {});
  }

  private target<K extends Kind>({ kind, settings }: Merged<K>): Promise<Target> {
    return this.openers[kind](settings);
  }

  private async host(given: SshTransport): Promise<Target> {
    const settings = sshSettings(given);
    this.pool ??= import("../../api/ssh/pool.js").then(({ SshPool }) => new SshPool());
    return (await this.pool).target(settings);
  }
}

/** Opens one target for each set of settings. */
function shared<Settings>(open: (given: Settings) => Promise<Target>): typeof open {
  const targets = new Map<string, Promise<Target>>();
  return (given) => {
    const id = JSON.stringify(given);
    const target = targets.get(id) ?? open(given);
    targets.set(id, target);
    return target;
  };
}

async function pod(given: KubernetesTransport): Promise<Target> {
  const kubeconfig = Buffer.from(required("kubernetes", given, "kubeconfig_base64"), "base64").toString();
  // As in the origin, "" is the current context.
  const context = given.context_name === "" ? undefined : required("kubernetes", given, "context_name");
  const name = required("kubernetes", given, "pod");
  const { ClusterAccess, parseKubeconfig } = await import("../../../shared/kubernetes/index.js");
  const { KubernetesTarget } = await import("../../api/kubernetes-target.js");
  try {
    const access = new ClusterAccess(parseKubeconfig(kubeconfig), context);
    const namespace = given.namespace || "default";
    return new KubernetesTarget(access, { namespace, name, container: given.container }, timingOf(given));
  } catch (error) {
    throw new SettingError(messageOf(error));
  }
}

async function task(given: NomadTransport): Promise<Target> {
  const settings = {
    address: required("nomad", given, "host"),
    allocation: required("nomad", given, "allocation_id"),
    task: required("nomad", given, "task_name"),
    token: given.secret_id,
  };
  const [ca, cert, key] = await Promise.all(
    ["NOMAD_CACERT", "NOMAD_CLIENT_CERT", "NOMAD_CLIENT_KEY"].map(fileNamedBy),
  );
  const { NomadTarget } = await import("../../api/nomad-target.js");
  const serverName = process.env.NOMAD_TLS_SERVER_NAME?.trim() || undefined;
  return new NomadTarget({ ...settings, tls: { ca, cert, key, serverName } }, timingOf(given));
}

function timingOf(given: KubernetesTransport | NomadTransport): Timing {
  return { ...defaultTiming, shell: shellTimeoutOf(given) };
}

async function fileNamedBy(variable: string): Promise<string | undefined> {
  const path = process.env[variable];
  if (!path) return undefined;
  return readFile(path, "utf8").catch((cause: unknown) => {
    throw new Error(`Could not read the file in ${variable}.`, { cause });
  });
}
