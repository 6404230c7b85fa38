import { execFileSync } from "node:child_process";
import { builtFile } from "../../src/cli/own-package.js";

function help(...args: string[]): string {
  return execFileSync(process.execPath, [builtFile("cli/main.js"), ...args, "--help"], { encoding: "utf8" });
}

function usage(text: string): string {
  const flags = [...text.matchAll(/^ {2}(-\S+(?: \S+)*)/gm)].map(([, flag]) => `    ${flag}`);
  return [/^Usage: (.*)/.exec(text)[1], ...flags.filter((flag) => !flag.endsWith("--help"))].join("\n");
}

/** Every subcommand with its arguments and flags, as `--help` gives them. */
export function publicCommands(): string {
  const top = help();
  const names = [...top.split("Commands:")[1].matchAll(/^ {2}(?!help)([a-z-]+) /gm)].map(([, name]) => name);
  return `${[top, ...names.sort().map((name) => help(name))].map(usage).join("\n\n")}\n`;
}
