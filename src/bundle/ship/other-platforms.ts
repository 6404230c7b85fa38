// Many libraries publish their compiled code as one optional package for each platform, of which npm installs
// only this machine's. npm is asked for the others.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { copyFile, mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { messageOf } from "../../async/message.js";
import { findPackage, type Package } from "../packages.js";
import { readManifest } from "../project.js";
import { nodePlatform } from "../targets.js";

/** Installs below `scratch` what npm would add to a package on another platform. It runs none of their scripts. */
export async function installFor(
  target: string,
  owner: Package,
  root: string,
  scratch: string,
): Promise<Package[]> {
  const { optionalDependencies = {} } = readManifest(owner.folder);
  const cwd = await mkdtemp(join(scratch, "npm-"));
  await writeFile(join(cwd, "package.json"), JSON.stringify({ optionalDependencies }));
  // The project's registry, and the checksums that it has pinned.
  for (const name of [".npmrc", "package-lock.json"]) {
    if (existsSync(join(root, name))) await copyFile(join(root, name), join(cwd, name));
  }
  const { os, cpu } = nodePlatform(target);
  const platform = [`--os=${os}`, `--cpu=${cpu}`, ...(os === "linux" ? ["--libc=glibc"] : [])];
  const flags = ["--ignore-scripts", "--include=optional", "--no-audit", "--no-fund", "--prefer-offline"];
  // On Windows npm is a batch file, which only a shell can run.
  const options = { cwd, shell: process.platform === "win32" };
  await promisify(execFile)("npm", ["install", "--prefix=.", ...platform, ...flags], options).catch(
    (error: unknown) => {
      throw new Error(`Cannot get the parts of ${owner.name} for ${target}: ${messageOf(error)}`);
    },
  );
  return Object.keys(optionalDependencies)
    .filter((name) => existsSync(join(cwd, "node_modules", name)))
    .flatMap((name) => findPackage(name, cwd) ?? [])
    .filter(({ folder }) => readManifest(folder).cpu);
}
