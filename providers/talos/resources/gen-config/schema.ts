import { type Config, t } from "terrasmith";
import { checkTalosVersion } from "../../common/machine-config/format.js";
import { clusterEndpoint } from "../../common/machine-config/generate/schema.js";
import { clusterName } from "../../common/secrets/schema.js";

/** A later `talos_version` has always given this format here, and users' patches are written for it. */
export const NEWEST_FORMAT = 12;

export const DEFAULTS = {
  kubernetes_version: "1.25.1",
  install_disk: "/dev/sda",
  install_image: "ghcr.io/siderolabs/installer:v1.2.3",
  dns_domain: "cluster.local",
  persist: true,
  with_cluster_discovery: true,
  with_kubespan: false,
};

const trim = (text: string): string => text.trim();
const trimmed = t.string().normalize(trim);

// The plan hook fills these in, since state from tensor5/talos may hold other values for unset ones.
const text = trimmed.optional().computed();
const flag = t.boolean().optional().computed();
const patches = t.list(t.string().nullable().redact()).optional();
const output = t.string().computed().sensitive();

export const genConfigSchema = {
  cluster_name: clusterName.normalize(trim),
  cluster_endpoint: clusterEndpoint.normalize(trim),
  talos_version: t
    .string()
    .optional()
    .check(checkTalosVersion)
    .describe("The Talos version whose configuration format is written, up to `v1.12`. By default `v1.2`."),
  kubernetes_version: text
    .check((version) =>
      /^(v?\d+\.\d+\.\d+\S*)?$/.test(version) ? undefined : 'must be a full version such as "1.35.2"',
    )
    .describe(`The Kubernetes version to run. By default \`${DEFAULTS.kubernetes_version}\`.`),
  install_disk: text.describe(`The disk to install Talos on. By default \`${DEFAULTS.install_disk}\`.`),
  install_image: text.describe(
    `The installer image. By default \`${DEFAULTS.install_image}\`, whatever \`talos_version\` says.`,
  ),
  dns_domain: text.describe(`The cluster's DNS domain. By default \`${DEFAULTS.dns_domain}\`.`),
  persist: flag.describe(
    "Whether a node keeps its configuration across reboots. On by default; recent Talos versions refuse `false`.",
  ),
  with_cluster_discovery: flag.describe(
    "Whether nodes find each other through the discovery service. On by default.",
  ),
  with_kubespan: flag.describe("Whether nodes form a KubeSpan mesh. Off by default."),
  additional_sans: t
    .list(trimmed)
    .optional()
    .describe("Further names and addresses for the certificates of the Talos and Kubernetes APIs."),
  registry_mirrors: t
    .map(trimmed)
    .optional()
    .normalize((mirrors) =>
      Object.fromEntries(Object.entries(mirrors).map(([host, url]) => [trim(host), url])),
    )
    .describe("The URL of a mirror, by registry host."),
  config_patch: patches.describe(
    "Patches for both configurations, applied first. Each is a partial configuration, a list of RFC 6902 operations, or `@path` of a file that holds one.",
  ),
  config_patch_control_plane: patches.describe("Patches for the control plane configuration."),
  config_patch_worker: patches.describe("Patches for the worker configuration."),
  control_plane_config: output.describe("The machine configuration for control plane nodes, as YAML."),
  worker_config: output.describe("The machine configuration for workers, as YAML."),
  talos_config: output.describe("A talosconfig whose administrator's certificate lasts ten years, as YAML."),
};

export type Inputs = Config<typeof genConfigSchema>;
export type Defaulted = typeof DEFAULTS;
export type Outputs<T = string> = Record<"control_plane_config" | "worker_config" | "talos_config", T>;
