import { exactlyOneOf, minLength, t } from "terrasmith";
import { eitherClientConfiguration } from "../../common/client-configuration.js";
import { accessOf, address, addressSchema, validateAccess } from "../../common/node-address.js";
import { talos } from "../../provider.js";

export const etcdSnapshot = talos.action("etcd_snapshot", {
  description:
    "Saves a snapshot of etcd from a control plane node, for `talosctl bootstrap --recover-from`. The file appears " +
    "only once it is whole and its checksum fits. It holds all of the cluster's data, so only its owner can read it.",
  schema: {
    node: addressSchema.node,
    endpoint: address
      .optional()
      .describe("The host to connect to, which forwards to `node`. By default `node` itself."),
    ...eitherClientConfiguration,
    path: t
      .string()
      .check(minLength(1))
      .describe("The file to write, or to replace. Missing folders are made."),
  },
  checks: [exactlyOneOf("client_configuration", "client_configuration_wo")],
  timeouts: { invoke: "30m" },
  validate: validateAccess,

  async invoke(context) {
    const { config, progress } = context;
    const { saveSnapshot } = await import("./save.js");
    await saveSnapshot(accessOf(config), config.path, progress, context);
  },
});
