import { join } from "node:path";
import type { Command } from "commander";
import { type Files, readFiles } from "../../bundle/files.js";
import { builtFile } from "./own-package.js";
import { vendorTerrasmith } from "./vendor.js";

// npm leaves .gitignore out of a package, and tools would take the manifest for a real one.
const renamed: Readonly<Record<string, string>> = {
  gitignore: ".gitignore",
  "manifest.json": "package.json",
};

/** Puts Terrasmith in a folder, and gives the files of a project there. The template is a provider called acme. */
export async function scaffold(name: string, folder: string): Promise<Files> {
  const tarball = await vendorTerrasmith(join(folder, "vendor"));
  const words: Record<string, string> = { acme: name, ACME: name.toUpperCase(), TARBALL: tarball };
  const files = new Map<string, string>();
  for (const [path, contents] of await readFiles(builtFile("template"))) {
    const text = Buffer.from(contents).toString();
    files.set(
      renamed[path] ?? path,
      text.replace(/acme|ACME|TARBALL/g, (word) => words[word] ?? word),
    );
  }
  return files;
}

/** Ends the command, as wrongly used, unless a provider can have this name. */
export function assertProviderName(name: string, command: Command): void {
  if (name === "terraform")
    command.error('error: "terraform" is the built-in provider. Choose another name.');
  if (!/^[a-z][a-z0-9]*$/.test(name)) {
    command.error(
      `error: "${name}" cannot name a provider. Use lower-case letters and digits, starting with a letter, such as "acme".`,
    );
  }
}
