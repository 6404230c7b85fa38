import { atLeast, t } from "terrasmith";
import { line } from "../../common/fields.js";
import { staticId } from "../../common/static-id.js";
import { transport } from "../../common/transport/schema.js";
import { vaultAccess } from "../../common/vault.js";

const count = t.integer().optional().check(atLeast(0));
const pgpKey = "a file on the target, or `keybase:NAME`";
const pgpKeys = t
  .list(line.check((key) => (key.includes(",") ? "must hold no comma" : undefined)))
  .optional();

/** The flags of `vault operator init`. */
export const flags = {
  key_shares: count.describe("How many unseal keys to make."),
  key_threshold: count.describe("How many of them unseal Vault."),
  pgp_keys: pgpKeys.describe(`A public key to encrypt each unseal key with: ${pgpKey}.`),
  recovery_shares: count.describe("How many recovery keys to make, with an automatic seal."),
  recovery_threshold: count.describe("How many of them are needed."),
  recovery_pgp_keys: pgpKeys.describe(`A public key to encrypt each recovery key with: ${pgpKey}.`),
  root_token_pgp_key: line.optional().describe(`A public key to encrypt the root token with: ${pgpKey}.`),
  stored_shares: t.integer().optional().describe("Passed on to Vault, which ignores it."),
  consul_auto: t.boolean().optional().describe("Finds the server through Consul."),
  consul_service: line.optional().describe("The name of Vault's service in Consul."),
};

// Sensitive ones would break every module that has them as plain outputs.
const keys = t.list(t.string()).optional().computed().nullable().stable().redact();
const number = t.integer().optional().computed().nullable().stable();

/** They may be configured only to record the keys of a Vault that is already initialised. */
export const results = {
  unseal_keys_b64: keys.describe("The unseal keys, in base64."),
  unseal_keys_hex: keys.describe("The unseal keys, in hexadecimal."),
  unseal_keys_shares: number.describe("How many unseal keys there are."),
  unseal_keys_threshold: number.describe("How many of them unseal Vault."),
  recovery_keys_b64: keys.describe("The recovery keys, in base64."),
  recovery_keys_hex: keys.describe("The recovery keys, in hexadecimal."),
  recovery_keys_shares: number.describe("How many recovery keys there are."),
  recovery_keys_threshold: number.describe("How many of them are needed."),
  root_token: t.string().optional().computed().nullable().stable().redact().describe("The first root token."),
};

export const schema = {
  id: staticId,
  ...vaultAccess,
  ...flags,
  ...results,
  transport: transport.unreadable(),
};
