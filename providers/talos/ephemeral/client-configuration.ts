import { issuedClient, machineSecrets } from "../common/secrets/schema.js";
import { talosconfigSchema } from "../common/secrets/talosconfig-schema.js";
import { validateValidity, validitySchema } from "../common/secrets/validity-schema.js";
import { talos } from "../provider.js";

export const ephemeralClientConfiguration = talos.ephemeral("client_configuration", {
  description:
    "An administrator's credentials and talosconfig, worked out from a cluster's secrets. The same " +
    "arguments give the same bytes on every run, and no plan or state file holds them.",
  schema: {
    machine_secrets: machineSecrets,
    ...validitySchema,
    ...talosconfigSchema,
    client_configuration: issuedClient.sensitive(),
  },
  validate: validateValidity,
  async open({ config, warn }) {
    const { deriveTalosAdmin } = await import("../common/secrets/derived.js");
    const { printTalosconfig } = await import("../common/secrets/talosconfig.js");
    const client_configuration = deriveTalosAdmin(config, warn);
    return { client_configuration, talos_config: printTalosconfig(config, client_configuration) };
  },
});
