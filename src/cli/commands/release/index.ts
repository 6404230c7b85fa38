import { existsSync } from "node:fs";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Command, Option } from "commander";
import { type Files, writeFiles } from "../../../bundle/files.js";
import { formatAddress, localAddress } from "../../../distribute/address.js";
import { sha256 } from "../../../distribute/hash.js";
import { executableName, withLauncher } from "../../../distribute/launcher.js";
import {
  type Archive,
  archives,
  mirrorFiles,
  mirrorIndex,
  registryFiles,
  releasePrefix,
} from "../../../distribute/release-files.js";
import { checkNode, standalonePackage } from "../../../distribute/standalone.js";
import { type Alias, parseAlias } from "../../support/alias.js";
import { loadProvider } from "../../support/entry.js";
import { examples } from "../../support/help.js";
import { sign } from "./signature.js";

interface ReleaseOptions {
  out: string;
  as?: Alias;
  key?: string;
  standalone?: true;
  node?: string[];
}

const scriptTargets = ["darwin_amd64", "darwin_arm64", "linux_amd64", "linux_arm64"];

async function standaloneArchives(
  files: Files,
  type: string,
  version: string,
  paths: string[],
): Promise<Archive[]> {
  const nodes = await Promise.all(paths.map(checkNode));
  const repeated = nodes.find(
    (node, index) => nodes.findIndex(({ target }) => target === node.target) < index,
  );
  if (repeated) {
    throw new Error(`--node names two programs for ${repeated.target}. Give one for each platform.`);
  }

  const zips: Archive[] = [];
  for (const node of nodes) {
    const contents = await standalonePackage(files, node, executableName(type, version));
    zips.push(...archives(releasePrefix(type, version), contents, [node.target]));
  }
  return zips;
}

async function refuseChanges(out: string, files: Files, version: string): Promise<void> {
  for (const [name, contents] of files) {
    const path = join(out, name);
    if (existsSync(path) && sha256(await readFile(path)) !== sha256(contents)) {
      throw new Error(
        `${path} exists with other contents, and changing a published version breaks every lock file that names it. Raise the version, or delete the files of ${version} if it was never published.`,
      );
    }
  }
}

/** Lists every version in the folder, so that earlier releases stay available. */
async function writeIndex(folder: string): Promise<void> {
  const versions = (await readdir(folder)).flatMap((name) => /^(\d.*)\.json$/.exec(name)?.[1] ?? []);
  await writeFile(join(folder, "index.json"), mirrorIndex(versions));
}

async function release(nameOrEntry: string | undefined, options: ReleaseOptions): Promise<void> {
  const provider = await loadProvider(nameOrEntry);
  const addresses = options.as?.addresses ?? [localAddress(provider.name)];
  const type = addresses[0]?.type ?? provider.name;
  const version = options.as?.version ?? provider.version;
  const prefix = releasePrefix(type, version);
  const zips = options.standalone
    ? await standaloneArchives(provider.files, type, version, options.node ?? [process.execPath])
    : archives(prefix, withLauncher(provider.files, type, version), scriptTargets);

  const files = new Map(registryFiles(prefix, zips));
  const folders = addresses.map((address) => join("mirror", formatAddress(address)));
  for (const folder of folders) {
    for (const [name, contents] of mirrorFiles(version, zips)) files.set(join(folder, name), contents);
  }
  await refuseChanges(options.out, files, version);
  const sums = `${prefix}_SHA256SUMS`;
  if (options.key) files.set(`${sums}.sig`, sign(files.get(sums) ?? "", options.key));
  await writeFiles(options.out, files);
  for (const folder of folders) await writeIndex(join(options.out, folder));

  console.log(`Released ${type} ${version} for ${zips.map(({ target }) => target).join(", ")}.`);
  console.log(`  Registry files  ${join(options.out, prefix)}_*`);
  console.log(`  Network mirror  ${join(options.out, "mirror")}`);
  if (!options.key) console.log("It is not signed. A mirror needs no signature; for a registry, add --key.");
}

export const releaseCommand = new Command("release")
  .summary("make the files for a registry and a network mirror")
  .description("Make a provider's zips, checksums, manifest and signature, and a static network mirror.")
  .argument("[provider]", "an entry file, or a bundled provider's name (default: src/index.ts or index.ts)")
  .option("--out <folder>", "where to write the release", "release")
  .option("--as <address>", "the address in the mirror, [HOST/]NAMESPACE/TYPE[@VERSION]", parseAlias)
  .option("--key <id>", "sign the checksums with this gpg key")
  .option("--standalone", "make a single executable, for machines without Node")
  .addOption(
    new Option("--node <path>", "make it from this Node and not the running one; repeat for each platform")
      .argParser((path: string, paths: string[] = []) => [...paths, path])
      .implies({ standalone: true }),
  )
  .addHelpText(
    "after",
    examples(
      "terrasmith release --as acme/acme --key releases@acme.example",
      "terrasmith release --standalone",
      "terrasmith release talos --node linux/bin/node --node windows/node.exe",
    ),
  )
  .action(release);
