import type { Attributes } from "../../api/service/hcl.js";

interface Naming {
  /** Goes before a parameter's name in upper case. Without one, only the parameters in `names` have a variable. */
  readonly prefix?: string;
  readonly names: Readonly<Record<string, string>>;
}

const namings: Readonly<Record<string, Naming>> = {
  alicloudkms: { prefix: "ALICLOUD_", names: { kms_key_id: "VAULT_ALICLOUDKMS_SEAL_KEY_ID" } },
  awskms: {
    prefix: "AWS_",
    names: {
      kms_key_id: "VAULT_AWSKMS_SEAL_KEY_ID",
      access_key: "AWS_ACCESS_KEY_ID",
      secret_key: "AWS_SECRET_ACCESS_KEY",
      endpoint: "AWS_KMS_ENDPOINT",
    },
  },
  azurekeyvault: {
    prefix: "AZURE_",
    names: {
      vault_name: "VAULT_AZUREKEYVAULT_VAULT_NAME",
      key_name: "VAULT_AZUREKEYVAULT_KEY_NAME",
      resource: "AZURE_AD_RESOURCE",
    },
  },
  gcpckms: {
    prefix: "GOOGLE_",
    names: { key_ring: "VAULT_GCPCKMS_SEAL_KEY_RING", crypto_key: "VAULT_GCPCKMS_SEAL_CRYPTO_KEY" },
  },
  ocikms: { prefix: "VAULT_OCIKMS_", names: { key_id: "VAULT_OCIKMS_SEAL_KEY_ID" } },
  pkcs11: { prefix: "VAULT_HSM_", names: { default_hmac_key_label: "VAULT_HSM_HMAC_DEFAULT_KEY_LABEL" } },
  transit: {
    names: {
      address: "VAULT_ADDR",
      token: "VAULT_TOKEN",
      namespace: "VAULT_NAMESPACE",
      key_name: "VAULT_TRANSIT_SEAL_KEY_NAME",
      mount_path: "VAULT_TRANSIT_SEAL_MOUNT_PATH",
      disable_renewal: "VAULT_TRANSIT_SEAL_DISABLE_RENEWAL",
      tls_ca_cert: "VAULT_CACERT",
      tls_client_cert: "VAULT_CLIENT_CERT",
      tls_client_key: "VAULT_CLIENT_KEY",
      tls_server_name: "VAULT_TLS_SERVER_NAME",
      tls_skip_verify: "VAULT_SKIP_VERIFY",
    },
  },
};

/** A seal as environment variables. Gives nothing if some part of it has no variable, and so needs a stanza. */
export function sealVariables(type: string, parameters: Attributes): Record<string, string> | undefined {
  const naming = Object.hasOwn(namings, type) ? namings[type] : undefined;
  if (!naming) return undefined;
  const variables: Record<string, string> = { VAULT_SEAL_TYPE: type };
  for (const [name, value] of Object.entries(parameters)) {
    // These two tell several seals apart.
    if (value === undefined || name === "name" || name === "priority") continue;
    const variable = naming.names[name] ?? (naming.prefix && naming.prefix + name.toUpperCase());
    if (!variable || !/^\w+$/.test(variable) || typeof value === "object") return undefined;
    variables[variable] = String(value);
  }
  return variables;
}
