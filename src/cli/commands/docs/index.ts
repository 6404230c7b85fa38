import { existsSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { dirname, join, posix, resolve } from "node:path";
import { Command } from "commander";
import { writeFiles } from "../../../bundle/files.js";
import { projectOf } from "../../../bundle/project.js";
import type { PluginDefinition } from "../../../define/definitions.js";
import { readDefinition } from "../../support/definition.js";
import { findEntry, loadProvider } from "../../support/entry.js";
import { examples } from "../../support/help.js";
import { builtFile } from "../../support/own-package.js";
import { guidePage, readGuide } from "./guides.js";
import { marker } from "./markdown.js";
import { type Examples, examplePath, kinds, renderPages } from "./pages.js";

const kindFolders = Object.values(kinds).map(({ folder }) => folder);

/** The texts of the files with an extension in some folders of a root, by their paths from it. */
async function readFolders(root: string, folders: string[], extension: string): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const folder of folders) {
    const names = existsSync(join(root, folder)) ? await readdir(join(root, folder)) : [];
    for (const path of names
      .filter((name) => name.endsWith(extension))
      .map((name) => posix.join(folder, name))) {
      files.set(path, new TextDecoder().decode(await readFile(join(root, path))).replaceAll("\r\n", "\n"));
    }
  }
  return files;
}

/** The folder that holds `examples/` or `guides/`: the entry's, or else the project's. */
function holderOf(name: string, plugin: PluginDefinition, nameOrEntry: string | undefined): string {
  const isBundled = nameOrEntry?.toLowerCase() === plugin.name;
  const entry = isBundled ? builtFile("providers", plugin.name, "package") : resolve(findEntry(nameOrEntry));
  return existsSync(join(dirname(entry), name)) ? dirname(entry) : projectOf(entry).root;
}

async function readExamples(plugin: PluginDefinition, folder: string): Promise<Examples> {
  const found = await readFolders(folder, [".", ...kindFolders], ".tf");
  const wanted = plugin.members.map(examplePath);
  for (const path of found.keys()) {
    if (path.includes("/") && !wanted.includes(path)) {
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
  const present = await readFolders(out, [".", "guides", ...kindFolders], ".md");
  const named = (paths: string[]): string => paths.map((path) => `  ${join(out, path)}`).join("\n");

  const isGenerated = (path: string): boolean => present.get(path)?.includes(marker) ?? false;

  // Guides that were written in place stay as they are, and the index lists them with the rest.
  const inPlace = [...present].filter(([path]) => path.startsWith("guides/") && !isGenerated(path));
  const holder = holderOf("guides", plugin, nameOrEntry);
  const sources = resolve(out) === holder ? [] : [...(await readFolders(holder, ["guides"], ".md"))];
  const guides = [...inPlace, ...sources].map(([path, text]) => readGuide(path, text));
  const shown = await readExamples(plugin, join(holderOf("examples", plugin, nameOrEntry), "examples"));
  const pages = renderPages(plugin, shown, guides);
  for (const [path, text] of sources) pages.set(path, guidePage(path, text));

  const inTheWay = [...present.keys()].filter((path) => pages.has(path) && !isGenerated(path));
  if (inTheWay.length > 0) {
    throw new Error(
      `These pages were not written by this command, and would be overwritten:\n\n${named(inTheWay)}\n\nMove or delete them, or choose another folder with --out.`,
    );
  }
  const obsolete = [...present.keys()].filter(
    (path) => path.includes("/") && !pages.has(path) && isGenerated(path),
  );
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
    "Write a provider's reference pages in the registries' format, with examples from examples/KIND/TYPE.tf and guides from guides/ beside its entry.",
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
