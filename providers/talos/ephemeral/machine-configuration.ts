import { configurationSchema } from "../common/machine-config/generate/schema.js";
import { validateConfiguration } from "../common/machine-config/generate/validate.js";
import { talos } from "../provider.js";

export const ephemeralMachineConfiguration = talos.ephemeral("machine_configuration", {
  description:
    "The machine configuration that the data source of this name writes, kept out of plans and state.",
  schema: {
    ...configurationSchema,
    talos_version: configurationSchema.talos_version.computed(),
    kubernetes_version: configurationSchema.kubernetes_version.computed(),
  },
  validate: validateConfiguration,
  async open(context) {
    const { renderConfiguration } = await import("../common/machine-config/generate/render.js");
    const { config } = context;
    // Here, unlike in the data source, an empty version means the default.
    const rendered = await renderConfiguration(
      { ...config, kubernetes_version: config.kubernetes_version || undefined },
      context,
    );
    return { ...rendered, kubernetes_version: config.kubernetes_version ?? rendered.kubernetes_version };
  },
});
