// Makes a provider into a single executable, by adding its bundle to a copy of Node.
import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { isChunk } from "../../bundle/chunk-loader.js";
import { compileLoader } from "../../bundle/compile-loader.js";
import { type Files, writeFiles } from "../../bundle/files.js";
import { onlyFor } from "../../bundle/ship/addons.js";
import { signAdHoc } from "./mach-o.js";
import { fuse, type NodeBuild } from "./node-build.js";
import { withoutAuthenticode } from "./pe.js";

const run = promisify(execFile);

/** Returns the path of the chunks in the form that Node embeds. */
async function pack(chunks: Files, { packer }: NodeBuild, folder: string): Promise<string> {
  const config = {
    main: "main.cjs",
    output: "bundle.blob",
    assets: Object.fromEntries([...chunks.keys()].map((name) => [name, name])),
    disableExperimentalSEAWarning: true,
    // Ignores NODE_OPTIONS, as the launcher does, in the versions of Node that can.
    execArgvExtension: "none",
  };
  const main = await compileLoader("standalone-loader");
  await writeFiles(folder, new Map([...chunks, ["main.cjs", main], ["sea.json", JSON.stringify(config)]]));
  await run(packer, ["--experimental-sea-config", "sea.json"], { cwd: folder });
  return join(folder, config.output);
}

async function inject(program: Buffer, blob: string, folder: string): Promise<Buffer> {
  const executable = join(folder, "executable");
  await writeFile(executable, program);
  // In a process of its own, because it prints warnings about Node's sections that mean nothing to users.
  const postject = createRequire(import.meta.url).resolve("postject/dist/cli.js");
  const placement = ["--sentinel-fuse", fuse, "--macho-segment-name", "NODE_SEA"];
  await run(process.execPath, [postject, executable, "NODE_SEA_BLOB", blob, ...placement]);
  return readFile(executable);
}

/** Returns the package for one platform: the executable under the given name, `files/`, and the licences. */
export async function standalonePackage(files: Files, node: NodeBuild, name: string): Promise<Files> {
  const folder = await mkdtemp(join(tmpdir(), "terrasmith-"));
  try {
    const blob = await pack(new Map([...files].filter(([path]) => isChunk(path))), node, folder);
    const result = new Map(
      [...onlyFor(node.target, files)].filter(([path]) => !isChunk(path) && path !== "main.cjs"),
    );
    if (node.target.startsWith("windows")) {
      result.set(`${name}.exe`, await inject(withoutAuthenticode(node.bytes), blob, folder));
    } else {
      const program = await inject(node.bytes, blob, folder);
      result.set(name, node.target.startsWith("darwin") ? signAdHoc(program, name) : program);
    }
    return result.set("NODE-LICENSE.txt", node.licence);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
