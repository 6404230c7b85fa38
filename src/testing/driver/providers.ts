import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Bundle } from "../../bundle/bundle.js";
import type { Files } from "../../bundle/files.js";
import { formatAddress, localAddress, parseAddress } from "../../distribute/address.js";
import { withLauncher } from "../../distribute/launcher.js";
import { addToMirror } from "../../distribute/mirror.js";

const version = "0.1.0";
const bundles = new Map<string, Promise<Bundle>>();

export function entryPath(entry: string | URL): string {
  return entry instanceof URL ? fileURLToPath(entry) : resolve(entry);
}

function bundleOnce(entry: string | URL): Promise<Bundle> {
  const path = entryPath(entry);
  // Imported late, so that tests which use only the in-process harness do not load esbuild.
  const bundling = bundles.get(path) ?? import("../../bundle/bundle.js").then(({ bundle }) => bundle(path));
  bundles.set(path, bundling);
  return bundling;
}

/** Bundles each entry file, once for each process. */
export async function bundleProviders(
  entries: Readonly<Record<string, string | URL>>,
): Promise<Map<string, Files>> {
  const built = new Map<string, Files>();
  for (const [name, entry] of Object.entries(entries)) built.set(name, (await bundleOnce(entry)).files);
  return built;
}

/** Puts providers in a mirror, and returns the body of a `required_providers` block for them. */
export async function installProviders(
  providers: ReadonlyMap<string, Files>,
  mirror: string,
): Promise<Record<string, { source: string }>> {
  const required: Record<string, { source: string }> = {};
  for (const [name, files] of providers) {
    const source = name.includes("/") ? name : formatAddress(localAddress(name));
    for (const address of parseAddress(source)) {
      await addToMirror(withLauncher(files, address.type, version), { mirror, address, version });
      required[address.type] ??= { source };
    }
  }
  return required;
}
