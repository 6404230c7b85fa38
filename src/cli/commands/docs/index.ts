import { existsSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { Command } from "commander";
import { writeFiles } from "../../../bundle/files.js";
import { projectOf } from "../../../bundle/project.js";
import type { PluginDefinition } from "../../../define/definitions.js";
import { readDefinition } from "../../support/definition.js";
import { findEntry, loadProvider } from "../../support/entry.js";
import { examples } from "../../support/help.js";
import { builtFile } from "../../support/own-package.js";
import { type Examples, examplePath, kinds, marker, renderPages } from "./pages.js";

/** One file at the top of a folder, and those with the same extension in the folder of each kind. */
async function readLayout(root: string, top: "index.md" | "provider.tf"): Promise<Map<string, string>> {
  const paths: string[] = existsSync(join(root, top)) ? [top] : [];
  for (const { folder } of Object.values(kinds)) {
    const names = existsSync(join(root, folder)) ? await readdir(join(root, folder)) : [];
    paths.push(...names.filter((name) => name.endsWith(top.slice(-3))).map((name) => `${folder}/${name}`));
  }
  const files = new Map<string, string>();
  for (const path of paths) {
    files.set(path, new TextDecoder().decode(await readFile(join(root, path))).replaceAll("\r\n", "\n"));
  }
  return files;
}

async function readExamples(plugin: PluginDefinition, nameOrEntry: string | undefined): Promise<Examples> {
  const isBundled = nameOrEntry?.toLowerCase() === plugin.name;
  const entry = isBundled ? builtFile("providers", plugin.name, "package") : resolve(findEntry(nameOrEntry));
  const folder = [dirname(entry), projectOf(entry).root]
    .map((place) => join(place, "examples"))
    .find(existsSync);
  if (!folder) return new Map();
  const found = await readLayout(folder, "provider.tf");
  const wanted = ["provider.tf", ...plugin.members.map(examplePath)];
  for (const path of found.keys()) {
    if (!wanted.includes(path)) {
      console.warn(`warning: ${join(folder, path)} is named after no type, so no page shows it.`);
    }
  }
  return found;
}

async function docs(
  nameOrEntry: string | undefined,
  { out, check }: { out: string; check?: true },
): Promise<void> {
  const plugin = await readDefinition((await loadProvider(nameOrEntry)).files);
  const pages = renderPages(plugin, await readExamples(plugin, nameOrEntry));
  const present = await readLayout(out, "index.md");
  const named = (paths: string[]): string => paths.map((path) => `  ${join(out, path)}`).join("\n");

  const isGenerated = (path: string): boolean => present.get(path)?.includes(marker) ?? false;
  const inTheWay = [...present.keys()].filter((path) => pages.has(path) && !isGenerated(path));
  if (inTheWay.length > 0) {
    throw new Error(
      `These pages were not written by this command, and would be overwritten:\n\n${named(inTheWay)}\n\nMove or delete them, or choose another folder with --out.`,
    );
  }
  const obsolete = [...present.keys()].filter((path) => !pages.has(path) && isGenerated(path));
  const changed = [...pages].filter(([path, text]) => present.get(path) !== text);

  if (check) {
    const stale = [...changed.map(([path]) => path), ...obsolete];
    if (stale.length > 0) {
      throw new Error(
        `These pages are out of date:\n\n${named(stale)}\n\nRun the same command without --check.`,
      );
    }
  } else {
    await writeFiles(out, new Map(changed));
    for (const path of obsolete) await rm(join(out, path));
  }
  console.log(`The ${pages.size} pages of ${plugin.name} in ${out} are up to date.`);
}

export const docsCommand = new Command("docs")
  .summary("write a provider's reference pages")
  .description(
    "Write a provider's reference pages in the registries' format, with examples from examples/KIND/TYPE.tf beside its entry.",
  )
  .argument(
    "[provider]",
    "the name of a bundled provider, or your own entry file (default: src/index.ts or index.ts)",
  )
  .option("--out <folder>", "where to write the pages", "docs")
  .option("--check", "write nothing, and fail if a page is out of date")
  .addHelpText(
    "after",
    examples("terrasmith docs", "terrasmith docs --check", "terrasmith docs talos --out reference"),
  )
  .action(docs);
