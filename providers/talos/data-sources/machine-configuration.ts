import { t } from "terrasmith";
import { configurationSchema } from "../common/machine-config/generate/schema.js";
import { validateConfiguration } from "../common/machine-config/generate/validate.js";
import { talos } from "../provider.js";

export const machineConfigurationSource = talos.dataSource("machine_configuration", {
  description:
    "Writes the machine configuration for one kind of node, from a cluster's secrets. It calls no node, " +
    "and the same arguments always give the same bytes.",
  schema: { id: t.string().computed().describe("The cluster's name."), ...configurationSchema },
  validate: validateConfiguration,
  async read(context) {
    const { renderConfiguration } = await import("../common/machine-config/generate/render.js");
    // As in siderolabs/talos, the two versions read back with their defaults although they are not computed.
    return { id: context.config.cluster_name, ...(await renderConfiguration(context.config, context)) };
  },
});
