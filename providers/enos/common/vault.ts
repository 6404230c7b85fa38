import { url } from "terrasmith";
import type { Vault } from "../api/vault/cli.js";
import { filled, line, unitName } from "./fields.js";

/** How `enos_vault_init` and `enos_vault_unseal` reach a server. */
export const vaultAccess = {
  bin_path: line.check(filled).describe("The path of the `vault` command on the target."),
  vault_addr: line
    .check((address) => (address.startsWith("unix://") ? undefined : url().test(address)))
    .describe("The server's URL, as the target reaches it."),
  unit_name: unitName("vault").describe(
    "The unit whose journal is saved after a failure. `vault` by default.",
  ),
};

export function vaultOf({ bin_path, vault_addr }: { bin_path: string; vault_addr: string }): Vault {
  return { program: bin_path, address: vault_addr };
}
