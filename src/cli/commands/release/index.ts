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
import { downloadNodeBuild } from "../../../distribute/standalone/download.js";
import { standalonePackage } from "../../../distribute/standalone/index.js";
import { type NodeBuild, readNodeBuilds } from "../../../distribute/standalone/node-build.js";
import { type Alias, parseAlias } from "../../support/alias.js";
import { loadProvider } from "../../support/entry.js";
import { examples } from "../../support/help.js";
import { platformOption, scriptPlatforms } from "../../support/platforms.js";
import { sign } from "./signature.js";

interface ReleaseOptions {
  out: string;
  as?: Alias;
  key?: string;
  standalone?: true;
  platform?: string[];
  node?: string[];
}

/** Each platform is made from the Node that the user gave for it, or else from Node's own build. */
async function standaloneArchives(
  files: Files,
  type: string,
  version: string,
  targets: readonly string[],
  given: readonly NodeBuild[],
): Promise<Archive[]> {
  // All are fetched first, so that a failure comes before the slow part.
  const nodes: NodeBuild[] = [];
  for (const target of targets) {
    nodes.push(given.find((node) => node.target === target) ?? (await downloadNodeBuild(target)));
  }
  const zips: Archive[] = [];
  for (const node of nodes) {
    console.log(`Making the executable for ${node.target}`);
    const contents = await standalonePackage(files, node, executableName(type, version));
    zips.push(...archives(releasePrefix(type, version), contents, [node.target]));
  }
  return zips;
}

/** The platforms to release for, and the programs that the user named for some of them. */
async function choosePlatforms(
  { standalone, platform, node }: ReleaseOptions,
  command: Command,
): Promise<{ targets: string[]; given: NodeBuild[] }> {
  if (!standalone) {
    if (platform?.some((target) => !scriptPlatforms.includes(target))) {
      command.error("error: Windows cannot run a provider that is a script. Add --standalone.");
    }
    return { targets: platform ?? scriptPlatforms, given: [] };
  }
  const given = await readNodeBuilds(node ?? (platform ? [] : [process.execPath]));
  return { targets: [...new Set([...(platform ?? []), ...given.map(({ target }) => target)])].sort(), given };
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

async function release(
  nameOrEntry: string | undefined,
  options: ReleaseOptions,
  command: Command,
): Promise<void> {
  const { targets, given } = await choosePlatforms(options, command);
  const provider = await loadProvider(nameOrEntry, targets);
  const addresses = options.as?.addresses ?? [localAddress(provider.name)];
  const type = addresses[0]?.type ?? provider.name;
  const version = options.as?.version ?? provider.version;
  const prefix = releasePrefix(type, version);
  const zips = options.standalone
    ? await standaloneArchives(provider.files, type, version, targets, given)
    : archives(prefix, withLauncher(provider.files, type, version), targets);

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
    platformOption("such as linux_amd64,windows or all (default: Linux and macOS; if standalone, this one)"),
  )
  .addOption(
    new Option("--node <path>", "make its platform's executable from this Node; repeat for each platform")
      .argParser((path: string, paths: string[] = []) => [...paths, path])
      .implies({ standalone: true }),
  )
  .addHelpText(
    "after",
    examples(
      "terrasmith release --as acme/acme --key releases@acme.example",
      "terrasmith release --standalone --platform all",
      "terrasmith release talos --node linux/bin/node --node windows/node.exe",
    ),
  )
  .action(release);
