// The copies of Node that executables are made from, and those of them that a user names.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile, realpath } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { executableTargets, hostTarget } from "../../bundle/targets.js";

/** The text in Node that is switched on when it holds a script. */
export const fuse = "NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2";

/** Node for one platform. */
export interface NodeBuild {
  target: string;
  bytes: Buffer;
  licence: string;
  /** The path of a Node of the same version that runs here. It packs the bundle, in a format that changes between versions. */
  packer: string;
}

const refusal = (named: string, cause: string): Error =>
  new Error(`Cannot make an executable from ${named}: ${cause}`);

async function licenceBeside(path: string): Promise<string> {
  // Beside node.exe, above bin/, or where Debian keeps it.
  const places = ["../LICENSE", "../../LICENSE", "../../share/doc/nodejs/copyright"];
  const found = places.map((place) => join(path, place)).find(existsSync);
  if (found) return readFile(found, "utf8");
  return "This executable contains Node.js, whose licence is at https://github.com/nodejs/node/blob/main/LICENSE.\n";
}

async function readNode(
  named: string,
): Promise<{ named: string; path: string; target: string; bytes: Buffer }> {
  if (!existsSync(named)) throw refusal(named, "there is no such file.");
  const path = await realpath(named);
  const bytes = await readFile(path);
  const [target, second] = executableTargets(bytes);
  if (!target) throw refusal(named, "it is not a program for Linux, macOS or Windows on amd64 or arm64.");
  if (second)
    throw refusal(
      named,
      "it is a universal program. Use --platform darwin, which gets one for each processor.",
    );
  if (!bytes.includes(`${fuse}:0`)) {
    throw refusal(
      named,
      "it is not Node, or keeps its code in a shared library, as package managers' builds do. Use --platform, which gets Node's own builds.",
    );
  }
  return { named, path, target, bytes };
}

/** Reads and checks the programs at these paths, one for each platform. */
export async function readNodeBuilds(paths: readonly string[]): Promise<NodeBuild[]> {
  const nodes = await Promise.all(paths.map(readNode));
  const repeated = nodes.find((node) => nodes.find(({ target }) => target === node.target) !== node);
  if (repeated)
    throw new Error(`--node names two programs for ${repeated.target}. Give one for each platform.`);

  const packers = [{ path: process.execPath, version: process.version }];
  for (const { named, path } of nodes.filter(({ target }) => target === hostTarget)) {
    const version = (await promisify(execFile)(path, ["--version"])).stdout.trim();
    if (version.localeCompare("v20.19", "en", { numeric: true }) < 0) {
      throw refusal(named, `it is ${version}, and providers need 20.19 or later.`);
    }
    packers.unshift({ path, version });
  }
  return Promise.all(
    nodes.map(async ({ named, path, target, bytes }) => {
      const packer = packers.find(({ version }) => bytes.includes(`${version}\0`));
      if (packer) return { target, bytes, licence: await licenceBeside(path), packer: packer.path };
      throw refusal(
        named,
        `a Node for another platform must be the version that is running, ${process.version}, or that of a --node for ${hostTarget}.`,
      );
    }),
  );
}
