import { InvalidArgumentError } from "commander";
import { checkVersion } from "../../bundle/version.js";
import { type Address, parseAddress } from "../../distribute/address.js";

/** The value of `--as`: another address for a provider, and perhaps another version. */
export interface Alias {
  addresses: Address[];
  version?: string;
}

export function parseAlias(text: string): Alias {
  const [address = "", ...version] = text.split("@");
  try {
    return {
      addresses: parseAddress(address),
      version: version.length > 0 ? checkVersion(version.join("@"), "--as") : undefined,
    };
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}
