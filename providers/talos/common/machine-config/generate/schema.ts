// What the data source and the ephemeral resource `talos_machine_configuration` share.
import { t, url } from "terrasmith";
import { clusterName, machineSecrets } from "../../secrets/schema.js";
import { checkTalosVersion, NEWEST_FORMAT } from "../format.js";
import { DEFAULT_KUBERNETES_VERSION, DEFAULT_TALOS_VERSION } from "./defaults.js";

const comments = t
  .boolean()
  .optional()
  .describe("Accepted, with a warning if true. No comments are written.");

export const clusterEndpoint = t
  .string()
  .check(url({ schemes: ["https"] }))
  .describe("The URL of the Kubernetes API, such as `https://10.0.0.1:6443`.");

export const configurationSchema = {
  cluster_name: clusterName,
  cluster_endpoint: clusterEndpoint,
  machine_type: t.enum(["controlplane", "worker"]).describe("The kind of node that it is for."),
  machine_secrets: machineSecrets,
  talos_version: t
    .string()
    .optional()
    .check(checkTalosVersion)
    .describe(
      `The Talos version whose configuration format is written, up to \`v1.${NEWEST_FORMAT}\`. By default ` +
        `\`${DEFAULT_TALOS_VERSION}\`. To choose the version that is installed, patch the installer's image.`,
    ),
  kubernetes_version: t
    .string()
    .optional()
    .describe(`The Kubernetes version to run. By default \`${DEFAULT_KUBERNETES_VERSION}\`.`),
  config_patches: t
    .list(t.string().nullable().redact())
    .optional()
    .describe(
      "Patches, applied in order. Each is a partial configuration, a list of RFC 6902 operations, or `@path` of a file that holds one.",
    ),
  docs: comments,
  examples: comments,
  machine_configuration: t.string().computed().sensitive().describe("The machine configuration, as YAML."),
};
