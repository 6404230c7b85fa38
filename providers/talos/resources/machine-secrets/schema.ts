import { t } from "terrasmith";
import { issuedClient, machineSecrets, secretsVersion } from "../../common/secrets/schema.js";

export const ID = "machine_secrets";

export const schema = {
  id: t.string().computed().stable().describe(`Always \`${ID}\`.`),
  talos_version: secretsVersion.stable(),
  machine_secrets: machineSecrets.computed().stable(),
  client_configuration: issuedClient.stable(),
};
