// Makes a provider into a single executable, by adding its bundle to a copy of Node.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { compileLoader } from "../bundle/compile-loader.js";
import { type Files, writeFiles } from "../bundle/files.js";
import { executableTargets, hostTarget } from "../bundle/targets.js";

const run = promisify(execFile);
const fuse = "NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2";

export interface NodeBinary {
  path: string;
  target: string;
}

async function problemWith(path: string, bytes: Buffer, target: string): Promise<string | undefined> {
  if (!bytes.includes(`${fuse}:0`)) {
    return "it is not Node, or keeps its code in a shared library, as package managers' builds do. Give --node a build from nodejs.org.";
  }
  if (target.startsWith("darwin") && process.platform !== "darwin") {
    return "macOS runs only signed executables, so make this one on a Mac.";
  }
  // The bundle is packed by a Node that runs here, in a format that changes between versions.
  if (target !== hostTarget) {
    if (bytes.includes(`${process.version}\0`)) return undefined;
    return `a Node for another platform must be the version that is running, ${process.version}.`;
  }
  const version = (await run(path, ["--version"])).stdout.trim();
  return version.localeCompare("v20.19", "en", { numeric: true }) < 0
    ? `it is ${version}, and providers need 20.19 or later.`
    : undefined;
}

export async function checkNode(named: string): Promise<NodeBinary> {
  const refusal = (cause: string): Error => new Error(`Cannot make an executable from ${named}: ${cause}`);
  if (!existsSync(named)) throw refusal("there is no such file.");
  const path = await realpath(named);
  const bytes = await readFile(path);
  const [target] = executableTargets(bytes);
  if (!target) throw refusal("it is not a program for Linux, macOS or Windows on amd64 or arm64.");
  const problem = await problemWith(path, bytes, target);
  if (problem) throw refusal(problem);
  return { path, target };
}

/** Returns the path of the bundle in the form that Node embeds. */
async function pack(bundle: Files, node: NodeBinary, folder: string): Promise<string> {
  const config = {
    main: "main.cjs",
    output: "bundle.blob",
    assets: Object.fromEntries([...bundle.keys()].map((name) => [name, name])),
    disableExperimentalSEAWarning: true,
    // Ignores NODE_OPTIONS, as the launcher does, in the versions of Node that can.
    execArgvExtension: "none",
  };
  const main = await compileLoader("standalone-loader");
  await writeFiles(folder, new Map([...bundle, ["main.cjs", main], ["sea.json", JSON.stringify(config)]]));
  const packer = node.target === hostTarget ? node.path : process.execPath;
  await run(packer, ["--experimental-sea-config", "sea.json"], { cwd: folder });
  return join(folder, config.output);
}

async function nodeLicence({ path }: NodeBinary): Promise<string> {
  // Beside node.exe, above bin/, or where Debian keeps it.
  const places = ["../LICENSE", "../../LICENSE", "../../share/doc/nodejs/copyright"];
  const found = places.map((place) => join(path, place)).find(existsSync);
  if (found) return readFile(found, "utf8");
  return "This executable contains Node.js, whose licence is at https://github.com/nodejs/node/blob/main/LICENSE.\n";
}

/** Returns the package for one platform: the executable under the given name, and the licences. */
export async function standalonePackage(files: Files, node: NodeBinary, name: string): Promise<Files> {
  const isCode = ([path]: [string, unknown]): boolean => /^[^/]+\.cjs$/.test(path);
  const folder = await mkdtemp(join(tmpdir(), "terrasmith-"));
  try {
    const blob = await pack(new Map([...files].filter(isCode)), node, folder);
    const executable = join(folder, "executable");
    const mac = node.target.startsWith("darwin");
    await writeFile(executable, await readFile(node.path), { mode: 0o755 });
    if (mac) await run("codesign", ["--remove-signature", executable]);
    // In a process of its own, because it prints warnings about Node's sections that mean nothing to users.
    const postject = createRequire(import.meta.url).resolve("postject/dist/cli.js");
    const placement = ["--sentinel-fuse", fuse, "--macho-segment-name", "NODE_SEA"];
    await run(process.execPath, [postject, executable, "NODE_SEA_BLOB", blob, ...placement]);
    if (mac) await run("codesign", ["--sign", "-", executable]);

    const result = new Map([...files].filter((file) => !isCode(file)));
    result.set(node.target.startsWith("windows") ? `${name}.exe` : name, await readFile(executable));
    return result.set("NODE-LICENSE.txt", await nodeLicence(node));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
