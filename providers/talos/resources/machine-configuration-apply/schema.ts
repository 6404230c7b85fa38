import { t } from "terrasmith";
import { eitherClientConfiguration } from "../../common/client-configuration.js";
import { checkEndpoint } from "../../common/node-session.js";

export const applySchema = {
  id: t.string().computed().stable().describe("Always `machine_configuration_apply`."),
  node: t
    .string()
    .check(checkEndpoint)
    .describe(
      "The node to configure: a host name or IP address. It may have a port only when it is its own endpoint.",
    ),
  endpoint: t
    .string()
    .optional()
    .computed()
    .check(checkEndpoint)
    .describe(
      "The host to connect to, with an optional port. By default `node`. A node in maintenance mode must be reached directly.",
    ),
  ...eitherClientConfiguration,
  machine_configuration_input: t
    .string()
    .optional()
    .sensitive()
    .describe("The machine configuration, as YAML."),
  machine_configuration_input_wo: t
    .string()
    .optional()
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
      "Whether a change may reboot the node, or waits for its next reboot. A node in maintenance mode always takes its configuration at once.",
    ),
  on_destroy: t
    .object({
      reset: t.boolean().default(false).describe("Whether to wipe the node's configuration and data."),
      graceful: t.boolean().default(true).describe("Whether the node drains and leaves etcd first."),
      reboot: t
        .boolean()
        .default(false)
        .describe("Whether the node then reboots into maintenance mode, instead of halting."),
    })
    .optional()
    .describe(
      "What destroying or replacing this resource does to the node. By default, nothing. A change counts once it is applied.",
    ),
  machine_configuration: t
    .string()
    .computed()
    .nullable()
    .sensitive()
    .describe("The configuration after its patches. Null when the input is write-only."),
  machine_configuration_hash: t
    .string()
    .computed()
    .describe("The SHA-256 of the configuration after its patches, in hexadecimal."),
  resolved_apply_mode: t
    .string()
    .computed()
    .describe("`apply_mode`, or for `staged_if_needing_reboot` whichever of `auto` and `staged` was chosen."),
};
