import { formatOf } from "../common/machine-config/format.js";
import { DEFAULT_TALOS_VERSION } from "../common/machine-config/generate/defaults.js";
import { issuedClient, machineSecrets, secretsVersion } from "../common/secrets/schema.js";
import { talos } from "../provider.js";

export const ephemeralMachineSecrets = talos.ephemeral("machine_secrets", {
  description:
    "Makes a cluster's secrets without storing them. **Each plan and each apply makes different ones**, so " +
    "write them once to a secret store, and give every other resource what is read back from there.",
  schema: {
    talos_version: secretsVersion,
    machine_secrets: machineSecrets.computed(),
    client_configuration: issuedClient,
  },
  async open({ config: { talos_version = DEFAULT_TALOS_VERSION } }) {
    const { newCluster } = await import("../common/secrets/pki.js");
    return { talos_version, ...(await newCluster(formatOf(talos_version))) };
  },
});
