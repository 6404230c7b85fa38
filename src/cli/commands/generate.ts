import { existsSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import type { Files } from "../../bundle/files.js";
import { examples } from "../support/help.js";
import { assertProviderName, scaffold } from "../support/scaffold.js";
import { shellWord } from "../support/shell.js";

interface Options {
  readonly name: string;
  readonly out: string;
  readonly overlay?: string;
}

async function run(spec: string, options: Options, command: Command): Promise<void> {
  const { name, out } = options;
  assertProviderName(name, command);
  // Its parsers would slow the start of every other command.
  const { generate, recordName } = await import("../../openapi/index.js");
  const isNew = !existsSync(join(out, recordName));
  const inTheWay = ["src", "examples", "package.json"].find((path) => isNew && existsSync(join(out, path)));
  if (inTheWay)
    throw new Error(`${out} has ${inTheWay}, but is not a generated project. Choose another folder.`);

  const project = async (): Promise<Files> =>
    new Map([...(await scaffold(name, out))].filter(([path]) => !path.startsWith("src/")));
  console.log(await generate({ ...options, spec, scaffold: project }));
  if (!isNew) return;
  console.log(`
Created the provider ${name} in ${out}. To apply its example with Terraform:

  cd ${shellWord(out)}
  npm install
  ${name.toUpperCase()}_URL=https://... npm run example`);
}

export const generateCommand = new Command("generate")
  .summary("write a provider from an OpenAPI description")
  .description(
    "Write a provider project from a Swagger 2.0 or OpenAPI 3 description, or bring one up to date.",
  )
  .argument("<spec>", "the description: a JSON or YAML file, or its URL")
  .requiredOption("--name <name>", "the provider's name")
  .requiredOption("--out <folder>", "the project's folder")
  .option("--overlay <file>", "corrections, in the OpenAPI Overlay format")
  .addHelpText(
    "after",
    examples(
      "terrasmith generate openapi.yaml --name acme --out terraform-provider-acme",
      "terrasmith generate openapi.yaml --name acme --out . --overlay overlay.yaml",
    ),
  )
  .action(run);
