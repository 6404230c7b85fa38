import { execFile } from "node:child_process";
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { ownPackage } from "./own-package.js";

/**
 * Packs the running copy of Terrasmith into a folder, and returns the tarball's name. A link to the
 * copy would work on this machine only, and npm would try to build it again.
 */
export async function vendorTerrasmith(folder: string): Promise<string> {
  const copy = await mkdtemp(join(tmpdir(), "terrasmith-"));
  try {
    const manifest = JSON.parse(await readFile(join(ownPackage.root, "package.json"), "utf8"));
    const built = { ...manifest, scripts: undefined, devDependencies: undefined };
    await writeFile(join(copy, "package.json"), JSON.stringify(built, undefined, 2));
    for (const name of ["dist", "LICENSE"]) {
      await cp(join(ownPackage.root, name), join(copy, name), { recursive: true });
    }
    await mkdir(folder, { recursive: true });
    const env = { ...process.env, npm_config_pack_destination: resolve(folder) };
    // On Windows npm is a batch file, which only a shell can run.
    const shell = process.platform === "win32";
    await promisify(execFile)("npm", ["pack", "--offline", "--loglevel=error"], { cwd: copy, env, shell });
    return `${manifest.name}-${manifest.version}.tgz`;
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}
