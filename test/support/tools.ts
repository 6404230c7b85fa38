// Gives tests the real programs that global-setup.ts found or installed.
import { describe, inject } from "vitest";
import type { ProgramName } from "./programs.js";

const paths = inject("programs");

/** The absolute path of a program, or `undefined` if it is missing. */
export function tool(name: ProgramName): string | undefined {
  return paths[name];
}

function describer(tags: string[]) {
  return (names: ProgramName[], title: string, suite: (...paths: string[]) => void): void => {
    const found = names.map(tool);
    const options = found.includes(undefined) ? { skip: true } : { tags };
    describe(title, options, () => suite(...found.map((path) => path ?? "")));
  };
}

/** A suite that is given the paths of the programs it names, and is skipped if one is missing. */
export const describeWith = describer([]);

/** The same, for a suite that only `npm run test:full` runs. */
export const describeSlowWith = describer(["slow"]);

/** The same suite on Terraform and, in the full run, on OpenTofu. */
export function describeEachCli(
  title: string,
  suite: (cli: string, name: "terraform" | "tofu") => void,
): void {
  describeWith(["terraform"], `${title} on terraform`, (cli) => suite(cli, "terraform"));
  describeSlowWith(["tofu"], `${title} on tofu`, (cli) => suite(cli, "tofu"));
}
