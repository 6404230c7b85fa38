import { t } from "terrasmith";
import { findPem } from "../../../shared/net/pem.js";
import { checkEndpoint, type GivenCredentials } from "../../common/node-session.js";

const decode = (text: string): string => Buffer.from(text, "base64").toString();

function checkEncoded(text: string): string | undefined {
  if (findPem(decode(text)).length > 0) return undefined;
  const advice = text.includes("-----BEGIN") ? ", but is plain PEM. Pass it through base64encode()" : "";
  return `must be base64 of PEM, as a talosconfig holds it${advice}`;
}

const encoded = t.string().check(checkEncoded);
const clientConfiguration = t
  .object({
    ca_certificate: encoded.describe("The Talos certificate authority, as base64 of PEM."),
    client_certificate: encoded.describe("A client certificate with the `os:admin` role, as base64 of PEM."),
    client_key: encoded.sensitive().describe("The certificate's key, as base64 of PEM."),
  })
  .optional();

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
  client_configuration: clientConfiguration.describe(
    "The credentials that the node accepts once it is configured.",
  ),
  client_configuration_wo: clientConfiguration
    .writeOnly()
    .describe("In place of `client_configuration`, to keep it out of plans and state."),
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

type Encoded = Record<"ca_certificate" | "client_certificate" | "client_key", string>;

export function encodedCredentials(values: {
  client_configuration?: Encoded | undefined;
  client_configuration_wo?: Encoded | undefined;
}): GivenCredentials {
  const attribute = values.client_configuration_wo ? "client_configuration_wo" : "client_configuration";
  const given = values[attribute];
  return {
    ca: decode(given?.ca_certificate ?? ""),
    crt: decode(given?.client_certificate ?? ""),
    key: decode(given?.client_key ?? ""),
    paths: {
      ca: [attribute, "ca_certificate"],
      crt: [attribute, "client_certificate"],
      key: [attribute, "client_key"],
    },
  };
}
