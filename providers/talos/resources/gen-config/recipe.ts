import { createHash } from "node:crypto";
import type { Context } from "terrasmith";
import { formatOf } from "../../common/machine-config/format.js";
import {
  type ClusterOptions,
  generateConfig,
  type MachineType,
} from "../../common/machine-config/generate/index.js";
import { plainStyle, printPlain } from "../../common/machine-config/plain-style/index.js";
import { PLACEHOLDER_SECRETS, type Secrets, secretsOf } from "../../common/machine-config/secrets.js";
import type { Mapping } from "../../common/machine-config/tree.js";
import { applyPatches, checkConfig, loadPatches, type Patch, readConfig } from "../../common/patches.js";
import { toMachineSecrets } from "../../common/secrets/schema.js";
import { printTalosconfig, renameTalosconfig } from "../../common/secrets/talosconfig.js";
import { DEFAULTS, type Inputs, NEWEST_FORMAT, type Outputs } from "./schema.js";

export { UnreadablePatch } from "../../common/patches.js";

const style = { ...plainStyle, respellsEdits: true };

/** Everything but the secrets that goes into a cluster's configurations. */
export class Recipe {
  private constructor(
    readonly options: ClusterOptions,
    private readonly patches: Readonly<Record<MachineType, readonly Patch[]>>,
    private readonly context: Context,
  ) {}

  static async load(inputs: Inputs, context: Context): Promise<Recipe> {
    const common = await loadPatches("config_patch", inputs.config_patch);
    return new Recipe(
      clusterOptions(inputs),
      {
        controlplane: [
          ...common,
          ...(await loadPatches("config_patch_control_plane", inputs.config_patch_control_plane)),
        ],
        worker: [...common, ...(await loadPatches("config_patch_worker", inputs.config_patch_worker))],
      },
      context,
    );
  }

  /** Changes when a patch file does. Nothing, if no patch is a file. */
  get filesDigest(): string | undefined {
    const files = [...this.patches.controlplane, ...this.patches.worker].filter(({ isFile }) => isFile);
    if (files.length === 0) return undefined;
    return createHash("sha256")
      .update(JSON.stringify(files.map(({ text }) => text)))
      .digest("hex");
  }

  private patched(type: MachineType, secrets: Secrets): Mapping[] {
    const options = { redact: this.context.redact, target: `the ${type} configuration`, style };
    return applyPatches(generateConfig(type, this.options, secrets, style), this.patches[type], options);
  }

  /** Fails on a wrong patch, and warns of what a node would refuse, since a later patch may mend that. */
  check(): void {
    // The two configurations mostly have the same warnings.
    const warnings = new Set<string>();
    for (const type of ["controlplane", "worker"] as const) {
      checkConfig(this.patched(type, PLACEHOLDER_SECRETS), {
        warn: (message) => warnings.add(message),
        target: `the ${type} configuration`,
        format: this.options.format,
        isDraft: true,
      });
    }
    for (const message of warnings) this.context.warn(message);
  }

  private render(secrets: Secrets): Omit<Outputs, "talos_config"> {
    const render = (type: MachineType): string => printPlain(this.patched(type, secrets));
    return { control_plane_config: render("controlplane"), worker_config: render("worker") };
  }

  async renderNew(): Promise<{ outputs: Outputs; secrets: Secrets }> {
    const { generateSecrets, issueAdmin } = await import("../../common/secrets/pki.js");
    const secrets = await generateSecrets(this.options.format);
    const admin = await issueAdmin(toMachineSecrets(secrets), 3650);
    const talos_config = printTalosconfig(
      { cluster_name: this.options.name, endpoints: ["127.0.0.1"] },
      admin,
    );
    return { outputs: { ...this.render(secrets), talos_config }, secrets };
  }

  /** Never makes a secret. Those in use win over `spare`, which supplies any that a patch has removed. */
  renderAgain(previous: Outputs, spare: Secrets | undefined): { outputs: Outputs; secrets: Secrets } {
    const secrets = secretsOf(readConfig("control_plane_config", previous.control_plane_config), spare);
    const talos_config = renameTalosconfig(previous.talos_config, this.options.name);
    return { outputs: { ...this.render(secrets), talos_config }, secrets };
  }
}

function clusterOptions(inputs: Inputs): ClusterOptions {
  return {
    name: inputs.cluster_name,
    endpoint: inputs.cluster_endpoint,
    format: Math.min(formatOf(inputs.talos_version ?? "v1.2"), NEWEST_FORMAT),
    kubernetesVersion: inputs.kubernetes_version ?? DEFAULTS.kubernetes_version,
    installDisk: inputs.install_disk ?? DEFAULTS.install_disk,
    installImage: inputs.install_image ?? DEFAULTS.install_image,
    dnsDomain: inputs.dns_domain ?? DEFAULTS.dns_domain,
    persist: inputs.persist ?? DEFAULTS.persist,
    discovery: inputs.with_cluster_discovery ?? DEFAULTS.with_cluster_discovery,
    kubespan: inputs.with_kubespan ?? DEFAULTS.with_kubespan,
    additionalSans: inputs.additional_sans ?? [],
    registryMirrors: inputs.registry_mirrors ?? {},
  };
}
