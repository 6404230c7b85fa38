import { existsSync, readdirSync } from "node:fs";
import { basename, resolve } from "node:path";
import { Command } from "commander";
import { writeFiles } from "../../bundle/files.js";
import { examples } from "../support/help.js";
import { assertProviderName, scaffold } from "../support/scaffold.js";
import { shellWord } from "../support/shell.js";

async function create(folder: string, _options: object, command: Command): Promise<void> {
  const name = basename(resolve(folder)).replace(/^terraform-provider-/, "");
  assertProviderName(name, command);
  if (existsSync(folder) && readdirSync(folder).some((entry) => entry !== ".git")) {
    throw new Error(`${folder} exists and is not empty. Choose another name, or remove it.`);
  }

  await writeFiles(folder, await scaffold(name, folder));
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
