import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { Command } from "commander";
import { buildProvider } from "../../bundle/build-provider.js";
import { writeFiles } from "../../bundle/files.js";
import { packageHash } from "../../distribute/hash.js";
import { withLauncher } from "../../distribute/launcher.js";
import { entryHelp, findEntry } from "../support/entry.js";
import { examples } from "../support/help.js";

const packageFile =
  /^(terraform-provider-.+_v[\d.]+.*|(main|provider|chunk-\d+)\.cjs|(LICENSE|THIRD-PARTY-NOTICES)\.txt)$/;

/** Empties a folder that holds an earlier build. Any other file would change the package's hash. */
async function clearBuild(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  const names = await readdir(folder);
  const foreign = names.find((name) => !packageFile.test(name));
  if (foreign) {
    throw new Error(
      `${folder} holds ${foreign}, which is no part of a build. Choose another folder with --out.`,
    );
  }
  for (const name of names) await rm(join(folder, name));
}

async function build(entry: string | undefined, { out }: { out: string }): Promise<void> {
  const { name, version, files } = await buildProvider(findEntry(entry));
  const contents = withLauncher(files, name, version);
  await clearBuild(out);
  await writeFiles(out, contents);
  console.log(`Built ${name} ${version} in ${out}\n${packageHash(contents)}`);
}

export const buildCommand = new Command("build")
  .summary("bundle a provider")
  .description("Bundle a provider into a reproducible package, with the licences of the libraries in it.")
  .argument("[entry]", entryHelp)
  .option("--out <folder>", "where to write the package", "dist")
  .addHelpText("after", examples("terrasmith build", "terrasmith build src/index.ts --out build"))
  .action(build);
