// A lock file pins a package's bytes, so the package in the mirror is a shim that never changes. It
// runs the newest build, which is kept outside it.
import { readdir, rename, rm, symlink } from "node:fs/promises";
import { join, relative } from "node:path";
import { type Files, writeFiles } from "../../../bundle/files.js";
import type { Address } from "../../../distribute/address.js";
import { executableName, withLauncher } from "../../../distribute/launcher.js";
import { addToMirror, packageFolder } from "../../../distribute/mirror.js";
import { shellWord } from "../../support/shell.js";

/** The lowest version that Terraform selects, so that the shim displaces no release. */
export const devVersion = "0.0.1";

// A running provider loads its chunks on first use, so its build must outlive the next few.
const buildsKept = 10;

export async function publishDevBuild(
  files: Files,
  mirror: string,
  address: Address,
  version: string,
): Promise<void> {
  const builds = join(mirror, ".dev", address.host, address.namespace, address.type);
  const build = `${Date.now()}`;
  await writeFiles(join(builds, build), withLauncher(files, address.type, devVersion));
  await symlink(build, join(builds, `next-${build}`));
  await rename(join(builds, `next-${build}`), join(builds, "current"));

  const old = (await readdir(builds)).filter((name) => /^\d+$/.test(name));
  for (const name of old.sort().slice(0, -buildsKept)) await rm(join(builds, name), { recursive: true });

  // The way there is relative, so that a project can move with its mirror. `init` links to the package.
  const placement = { mirror, address, version };
  const current = shellWord(relative(packageFolder(placement), join(builds, "current")));
  const shim = `#!/bin/sh
build=$(CDPATH= cd -P "\${0%/*}"/${current} && pwd) || { echo "There is no build to run. Run terrasmith dev."; exit 1; }
TERRASMITH_NODE_OPTIONS="--enable-source-maps $TERRASMITH_NODE_OPTIONS" exec "$build/${executableName(address.type, devVersion)}"
`;
  await addToMirror(new Map([[executableName(address.type, version), shim]]), placement);
}
