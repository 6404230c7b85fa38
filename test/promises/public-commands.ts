import { execFileSync } from "node:child_process";
import { builtFile } from "../../src/cli/support/own-package.js";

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

/** Each subcommand with its arguments, and with each flag. What a value is called is no part of the promise. */
function usages(report: string): string[] {
  return report
    .replace(/(?<=[<[])[\w-]+/g, "")
    .split("\n\n")
    .flatMap((command) => {
      const [head, ...flags] = command.trim().split(/\n\s*/);
      return [head, ...flags.map((flag) => `${head.replace(/ [<[].*/, "")} ${flag}`)];
    });
}

export function lostUsages(recorded: string, current: string): string[] {
  const offered = usages(current);
  return recorded ? usages(recorded).filter((usage) => !offered.includes(usage)) : [];
}
