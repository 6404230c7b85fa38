#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { buildCommand } from "./build.js";
import { demoCommand } from "./demo.js";
import { devCommand } from "./dev.js";
import { docsCommand } from "./docs.js";
import { installCommand } from "./install.js";
import { migrateCommand } from "./migrate.js";
import { newCommand } from "./new.js";
import { ownPackage } from "./own-package.js";
import { releaseCommand } from "./release.js";
import { simulateCommand } from "./simulate.js";

const commands = [
  demoCommand,
  installCommand,
  migrateCommand,
  simulateCommand,
  newCommand,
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
    console.error(`error: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
