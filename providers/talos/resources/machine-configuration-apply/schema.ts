import { t } from "terrasmith";
import { eitherClientConfiguration } from "../../common/client-configuration.js";
import { removalSchema } from "../../common/node/schema.js";
import { addressSchema } from "../../common/node-address.js";

export const applySchema = {
  id: t.string().computed().stable().describe("Always `machine_configuration_apply`."),
  ...addressSchema,
  ...eitherClientConfiguration,
  machine_configuration_input: t
    .string()
    .optional()
    .sensitive()
    .describe("The machine configuration, as YAML."),
  machine_configuration_input_wo: t
    .string()
    .optional()
    // Unlike the origin's. Release 0.1.0 stored this mark, and Terraform would plan its removal.
    .sensitive()
    .writeOnly()
    .describe("In place of `machine_configuration_input`, to keep it out of plans and state."),
  config_patches: t
    .list(t.string().nullable().redact())
    .optional()
    .describe(
      "Patches to apply first. Each is a partial configuration, a list of RFC 6902 operations, or `@path` of a file that holds one.",
    ),
  apply_mode: t
    .enum(["auto", "reboot", "no_reboot", "staged", "staged_if_needing_reboot"])
    .default("auto")
    .describe(
      "Whether a change may reboot the node, or waits for its next reboot. A node in maintenance mode always takes its configuration at once. Talos 1.14 refuses `reboot`, and never reboots by itself.",
    ),
  ...removalSchema,
  machine_configuration: t
    .string()
    .computed()
    .nullable()
    .sensitive()
    .describe("The configuration after its patches. Null when the input is write-only."),
  machine_configuration_hash: t
    .string()
    .computed()
    .nullable()
    .describe("The SHA-256 of the configuration after its patches, in hexadecimal."),
  resolved_apply_mode: t
    .string()
    .computed()
    .nullable()
    .describe("`apply_mode`, or for `staged_if_needing_reboot` whichever of `auto` and `staged` was chosen."),
};
