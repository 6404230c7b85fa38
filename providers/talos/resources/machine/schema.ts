import { t } from "terrasmith";
import { eitherClientConfiguration } from "../../common/client-configuration.js";
import { removalSchema } from "../../common/node/schema.js";
import { addressSchema } from "../../common/node-address.js";
import { eitherKubeconfig, rebootMode } from "../../common/rollout/schema.js";

export const schema = {
  id: t.string().computed().stable().describe("The same as `node`."),
  ...addressSchema,
  ...eitherClientConfiguration,
  machine_configuration: t.string().optional().sensitive().describe("The machine configuration, as YAML."),
  machine_configuration_wo: t
    .string()
    .optional()
    .writeOnly()
    .describe("In place of `machine_configuration`, to keep it out of plans and state."),
  machine_configuration_hash: t
    .string()
    .computed()
    .nullable()
    .describe("The SHA-256 of the configuration, with its keys sorted and without comments."),
  image: t
    .string()
    .optional()
    .computed()
    .nullable()
    .stable()
    .normalize((image) => image.trim())
    .check((image) =>
      /^\S+$/.test(image)
        ? undefined
        : "must be an installer image, such as ghcr.io/siderolabs/installer:v1.12.6",
    )
    .describe("The installer of the Talos that the node is to run. Without it, the node is never upgraded."),
  reboot_mode: rebootMode,
  drain_on_upgrade: t
    .boolean()
    .default(true)
    .describe(
      "Whether the node is cordoned and drained before an upgrade, as far as disruption budgets allow, and uncordoned after it.",
    ),
  ...eitherKubeconfig,
  ignore_kubernetes_upgrade_drift: t
    .boolean()
    .default(false)
    .describe(
      "Leaves the versions of Kubernetes' images on a running node to `talos_cluster`, whatever the configuration says.",
    ),
  ...removalSchema,
};
