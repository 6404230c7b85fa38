import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Files, readFiles, writeFiles } from "../bundle/files.js";
import { hostTarget } from "../bundle/targets.js";
import { type Address, formatAddress } from "./address.js";
import { packageHash } from "./hash.js";

export interface Placement {
  mirror: string;
  address: Address;
  version: string;
  target?: string;
}

export function packageFolder({ mirror, address, version, target = hostTarget }: Placement): string {
  return join(mirror, address.host, address.namespace, address.type, version, target);
}

async function isInstalled(files: Files, placement: Placement): Promise<boolean> {
  const folder = packageFolder(placement);
  if (!existsSync(folder)) return false;
  if (packageHash(await readFiles(folder)) === packageHash(files)) return true;
  throw new Error(
    `${formatAddress(placement.address)} ${placement.version} is already installed with other contents, and replacing it would break every lock file that names it. ` +
      `Raise the version, or delete ${dirname(folder)} and the provider's block in each .terraform.lock.hcl.`,
  );
}

/**
 * Puts a package in an unpacked filesystem mirror, and says whether it was new. A version is never
 * overwritten with other bytes, since that breaks every lock file that names it.
 */
export async function addToMirror(files: Files, placement: Placement): Promise<boolean> {
  if (process.platform === "win32") {
    throw new Error("Windows cannot run a provider that is a script. Use `terrasmith release --standalone`.");
  }
  const folder = packageFolder(placement);
  if (await isInstalled(files, placement)) return false;

  // Written aside and then renamed, so that an interrupted install leaves no half of a package.
  const staging = join(placement.mirror, `.staging-${crypto.randomUUID()}`);
  try {
    await writeFiles(staging, files);
    await mkdir(dirname(folder), { recursive: true });
    await rename(staging, folder);
    return true;
  } catch (error) {
    // Another job on this machine may have been quicker.
    if (await isInstalled(files, placement)) return false;
    throw error;
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
