import { type Infer, shape } from "terrasmith/http";
import { finalJson } from "../record.js";
import { quote } from "../shell/quote.js";
import { type Vault, withCli } from "./cli.js";

// Null, and not empty, for the kind of key that the seal does not use. Modules pass these to `coalesce`.
const keys = shape
  .list(shape.string())
  .optional()
  .transform((list) => (list?.length ? list : undefined));
const count = shape.integer().optional();

const keysShape = shape.object({
  unseal_keys_b64: keys,
  unseal_keys_hex: keys,
  unseal_keys_shares: count.at("unseal_shares"),
  unseal_keys_threshold: count.at("unseal_threshold"),
  recovery_keys_b64: keys,
  recovery_keys_hex: keys,
  recovery_keys_shares: count,
  recovery_keys_threshold: count,
  root_token: shape.string(),
});

export type Keys = Infer<typeof keysShape>;

/**
 * Shell text for `vault operator init`, with flags that are named in snake case. The command gives up after a minute
 * by default, and Vault would go on to make keys that nobody gets.
 */
export function initCommand(vault: Vault, flags: Readonly<Record<string, unknown>>): string {
  const words = Object.entries(flags).flatMap(([name, value]) =>
    value === undefined || String(value) === "" ? [] : quote(`-${name.replaceAll("_", "-")}=${value}`),
  );
  return `${withCli(vault)}
export VAULT_CLIENT_TIMEOUT=24h VAULT_MAX_RETRIES=0
cli operator init -format=json ${words.join(" ")}`;
}

/** Gives nothing for output that holds no keys. */
export function readKeys(output: string): Keys | undefined {
  try {
    return keysShape.read(finalJson(output));
  } catch {
    return undefined;
  }
}
