import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { Command } from "commander";
import { type Files, readFiles, writeFiles } from "../../../bundle/files.js";
import { examples } from "../../support/help.js";
import { builtFile } from "../../support/own-package.js";
import { shellWord } from "../../support/shell.js";
import { vendorTerrasmith } from "./vendor.js";

// npm leaves .gitignore out of a package, and tools would take the manifest for a real one.
const renamed: Readonly<Record<string, string>> = {
  gitignore: ".gitignore",
  "manifest.json": "package.json",
};

/** The template is a working provider called acme. */
async function scaffold(name: string, tarball: string): Promise<Files> {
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

async function create(folder: string, _options: object, command: Command): Promise<void> {
  const name = basename(resolve(folder)).replace(/^terraform-provider-/, "");
  if (name === "terraform")
    command.error('error: "terraform" is the built-in provider. Choose another name.');
  if (!/^[a-z][a-z0-9]*$/.test(name)) {
    command.error(
      `error: "${name}" cannot name a provider. Use lower-case letters and digits, starting with a letter, such as "acme".`,
    );
  }
  if (existsSync(folder) && readdirSync(folder).some((entry) => entry !== ".git")) {
    throw new Error(`${folder} exists and is not empty. Choose another name, or remove it.`);
  }

  await writeFiles(folder, await scaffold(name, await vendorTerrasmith(join(folder, "vendor"))));
  console.log(`Created the provider ${name} in ${folder}. To apply its example with Terraform:

  cd ${shellWord(folder)}
  npm install
  npm run example`);
}

export const newCommand = new Command("new")
  .summary("start a provider")
  .description(
    "Start a provider project with one resource, a test, an example, a README and a GitHub workflow.",
  )
  .argument("<name>", "the provider's name, which is also the new folder; it may be a path")
  .addHelpText("after", examples("terrasmith new acme", "terrasmith new ~/src/terraform-provider-acme"))
  .action(create);
