#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { messageOf } from "../async/message.js";
import { buildCommand } from "./commands/build.js";
import { demoCommand } from "./commands/demo.js";
import { devCommand } from "./commands/dev/index.js";
import { docsCommand } from "./commands/docs/index.js";
import { generateCommand } from "./commands/generate.js";
import { installCommand } from "./commands/install.js";
import { migrateCommand } from "./commands/migrate/index.js";
import { newCommand } from "./commands/new.js";
import { releaseCommand } from "./commands/release/index.js";
import { simulateCommand } from "./commands/simulate.js";
import { ownPackage } from "./support/own-package.js";

const commands = [
  demoCommand,
  installCommand,
  migrateCommand,
  simulateCommand,
  newCommand,
  generateCommand,
  devCommand,
  buildCommand,
  docsCommand,
  releaseCommand,
];

const program = new Command("terrasmith")
  .description("Write, test and ship Terraform and OpenTofu providers in TypeScript.")
  .version(ownPackage.version ?? "")
  .enablePositionalOptions()
  .showHelpAfterError("Add --help for usage.")
  .exitOverride();
for (const command of commands) program.addCommand(command.copyInheritedSettings(program));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    // Commander has printed the message already.
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(`error: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
