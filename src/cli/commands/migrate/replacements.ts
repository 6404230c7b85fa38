// Which providers are to be replaced, and by what.
import { existsSync } from "node:fs";
import type { BuiltProvider } from "../../../bundle/build-provider.js";
import { type Address, formatAddress, localAddress } from "../../../distribute/address.js";
import { withLauncher } from "../../../distribute/launcher.js";
import { addToMirror, packageFolder } from "../../../distribute/mirror.js";
import { bundledNames, bundledOrigins, type Origins } from "../../support/bundled.js";
import { defaultMirror, mirrorAdvice } from "../../support/cli-config.js";
import { loadProvider } from "../../support/entry.js";
import type { Target } from "./retarget.js";

export interface Replacement extends Target {
  provider: BuiltProvider;
  origins: Origins;
  /** Whether an address, full or short, is that of the origin. */
  replaces(source: string): boolean;
}

/** What the CLIs assume of a provider with no `source`, in states from before Terraform 0.13 and since. */
const impliedNamespaces = ["-", "hashicorp"];

function replacement(provider: BuiltProvider, from: readonly Address[] | undefined): Replacement {
  const { name, version } = provider;
  const address = formatAddress(localAddress(name));
  const origins = bundledOrigins(name);
  const known = origins.addresses.map((origin) => origin.toLowerCase());
  return {
    provider,
    origins,
    address,
    // A prerelease is selected only by a constraint that names it.
    constraint: version.includes("-") ? version : `>= ${version}`,
    replaces(source) {
      if (source.toLowerCase() === address) return false;
      const [type, namespace = "hashicorp", host] = source.toLowerCase().split("/").reverse();
      if (from) {
        const hosts = from.filter((origin) => origin.type === type && origin.namespace === namespace);
        return hosts.some((origin) => (host ? origin.host === host : origin.host.startsWith("registry.")));
      }
      if (known.includes(`${namespace}/${type}`)) return true;
      return type === name && (known.length === 0 || impliedNamespaces.includes(namespace));
    },
  };
}

/** By default every bundled provider, each for its own origin. */
export async function loadReplacements(named?: string, from?: readonly Address[]): Promise<Replacement[]> {
  const only = named ?? from?.[0]?.type;
  const providers = await Promise.all((only ? [only] : bundledNames()).map((name) => loadProvider(name)));
  return providers.map((provider) => replacement(provider, from));
}

/** Installs a replacement as `terrasmith install` would, if the CLI looks there and it is missing. */
export async function installByDefault({ provider: { name, version, files } }: Replacement): Promise<void> {
  const placement = { mirror: defaultMirror(), address: localAddress(name), version };
  if (mirrorAdvice(placement.mirror, [placement.address]) || existsSync(packageFolder(placement))) return;
  await addToMirror(withLauncher(files, name, version), placement);
  console.log(`Installed ${formatAddress(placement.address)} ${version} in ${placement.mirror}`);
}
