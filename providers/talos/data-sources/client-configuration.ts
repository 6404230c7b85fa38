import { t } from "terrasmith";
import { clientConfiguration } from "../common/client-configuration.js";
import { talosconfigSchema } from "../common/secrets/talosconfig-schema.js";
import { talos } from "../provider.js";

export const clientConfigurationSource = talos.dataSource("client_configuration", {
  description: "Writes credentials as a talosconfig, the file that talosctl reads. It calls no node.",
  schema: {
    id: t.string().computed().describe("The cluster's name."),
    client_configuration: clientConfiguration.describe("The credentials to write."),
    ...talosconfigSchema,
  },
  async read({ config }) {
    const { printTalosconfig } = await import("../common/secrets/talosconfig.js");
    return { id: config.cluster_name, talos_config: printTalosconfig(config, config.client_configuration) };
  },
});
