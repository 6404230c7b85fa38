import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { Command } from "commander";
import { buildProvider } from "../../bundle/build-provider.js";
import { type Files, writeFiles } from "../../bundle/files.js";
import { filesFolder, modulesFolder } from "../../bundle/layout.js";
import { packageHash } from "../../distribute/hash.js";
import { withLauncher } from "../../distribute/launcher.js";
import { entryHelp, findEntry } from "../support/entry.js";
import { examples } from "../support/help.js";
import { platformOption } from "../support/platforms.js";

const packageFile =
  /^(terraform-provider-.+_v[\d.]+.*|(main|provider|chunk-\d+)\.cjs|(LICENSE|THIRD-PARTY-NOTICES)\.txt)$/;

/** Empties a folder that holds an earlier build. Any other file would change the package's hash. */
async function clearBuild(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  const names = await readdir(folder);
  // Any project may have a folder of this name, so only a build's is removed.
  const isBuild = names.includes("main.cjs");
  const foreign = names.find((name) => !packageFile.test(name) && !(isBuild && name === filesFolder));
  if (foreign) {
    throw new Error(
      `${folder} holds ${foreign}, which is no part of a build. Choose another folder with --out.`,
    );
  }
  for (const name of names) await rm(join(folder, name), { recursive: true });
}

/** Says what ships beside the code, since a library's files do so unasked. */
function describeShipped(files: Files): string[] {
  const shipped = [...files.keys()].filter(
    (path) =>
      path.startsWith(`${filesFolder}/`) && !path.startsWith(modulesFolder) && !path.endsWith("/.keep"),
  );
  const owners = new Set(
    shipped.map((path) => /\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? "the project"),
  );
  const count = `${shipped.length} file${shipped.length > 1 ? "s" : ""}`;
  return shipped.length > 0 ? [`with ${count} of ${[...owners].join(", ")}`] : [];
}

async function build(
  entry: string | undefined,
  { out, platform }: { out: string; platform?: string[] },
): Promise<void> {
  const { name, version, files } = await buildProvider(findEntry(entry), platform);
  const contents = withLauncher(files, name, version);
  await clearBuild(out);
  await writeFiles(out, contents);
  console.log(
    [`Built ${name} ${version} in ${out}`, ...describeShipped(files), packageHash(contents)].join("\n"),
  );
}

export const buildCommand = new Command("build")
  .summary("bundle a provider")
  .description("Bundle a provider into a reproducible package, with the licences of the libraries in it.")
  .argument("[entry]", entryHelp)
  .option("--out <folder>", "where to write the package", "dist")
  .addOption(platformOption("those that its native addons must serve (default: this machine's)"))
  .addHelpText("after", examples("terrasmith build", "terrasmith build src/index.ts --out build"))
  .action(build);
