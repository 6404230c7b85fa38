// From the arguments of `talos_machine_configuration` to its text.
import type { Config, Context } from "terrasmith";
import { applyPatches, loadPatches } from "../../patches.js";
import { fromMachineSecrets } from "../../secrets/schema.js";
import { formatOf, NEWEST_FORMAT } from "../format.js";
import { printYaml } from "../print-yaml.js";
import type { Secrets } from "../secrets.js";
import { url } from "../shapes/addresses.js";
import { spelling } from "../tree.js";
import { DEFAULT_KUBERNETES_VERSION, DEFAULT_TALOS_VERSION, defaultInstaller } from "./defaults.js";
import { type ClusterOptions, generateConfig } from "./index.js";
import type { configurationSchema } from "./schema.js";

type Inputs = Config<typeof configurationSchema>;
type Rendered = Record<"talos_version" | "kubernetes_version" | "machine_configuration", string>;

/** The configuration, and the two versions with their defaults. */
export async function renderConfiguration(inputs: Inputs, { warn, redact }: Context): Promise<Rendered> {
  const { talos_version = DEFAULT_TALOS_VERSION, kubernetes_version = DEFAULT_KUBERNETES_VERSION } = inputs;
  const format = formatOf(talos_version);
  if (format > NEWEST_FORMAT) {
    warn(`The newest format that this provider writes is that of v1.${NEWEST_FORMAT}.`, {
      path: "talos_version",
    });
  }
  const secrets = fromMachineSecrets(inputs.machine_secrets);
  const options = clusterOptions(inputs.cluster_name, inputs.cluster_endpoint, format, kubernetes_version);
  const generated = generateConfig(inputs.machine_type, options, withOneEncryptionKey(secrets, format));
  const patched = applyPatches(generated, await loadPatches("config_patches", inputs.config_patches), {
    redact,
  });
  const machine_configuration = printYaml(patched, { lossy: true });
  if (inputs.machine_type === "controlplane") warnOfDroppedKey(secrets, machine_configuration, warn);
  return { talos_version, kubernetes_version, machine_configuration };
}

/** The options that siderolabs/talos generates with. */
export function clusterOptions(
  name: string,
  endpoint: string,
  format: number,
  kubernetes: string,
): ClusterOptions {
  return {
    name,
    endpoint: spelling(url.read(endpoint.trim())) ?? endpoint.trim(),
    format,
    // From 1.14 a node no longer chooses a version when it is given none.
    kubernetesVersion: kubernetes.trim() || (format < 14 ? "" : DEFAULT_KUBERNETES_VERSION),
    installDisk: "/dev/sda",
    installImage: defaultInstaller(format),
    dnsDomain: "cluster.local",
    persist: true,
    discovery: true,
    kubespan: false,
    additionalSans: [],
    registryMirrors: {},
  };
}

/** Up to 1.13 Talos writes only the kind of key that the format prefers, whichever the cluster has. */
function withOneEncryptionKey(secrets: Secrets, format: number): Secrets {
  if (format >= 14) return secrets;
  return {
    ...secrets,
    [format >= 3 ? "cluster.aescbcEncryptionSecret" : "cluster.secretboxEncryptionSecret"]: "",
  };
}

function warnOfDroppedKey(secrets: Secrets, configuration: string, warn: Context["warn"]): void {
  for (const kind of ["aescbc", "secretbox"] as const) {
    const key = secrets[`cluster.${kind}EncryptionSecret`];
    if (!key || configuration.includes(key)) continue;
    warn(
      `The configuration leaves out the cluster's ${kind} key, so Kubernetes cannot read what was encrypted with it.\n` +
        `If the cluster has ever used that key, add a patch that sets cluster.${kind}EncryptionSecret to machine_secrets.secrets.${kind}_encryption_secret.`,
      { path: "talos_version" },
    );
  }
}
