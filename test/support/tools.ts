// Gives tests the real programs that global-setup.ts found or installed.
import { describe, inject } from "vitest";
import { type ProgramName, programs } from "./programs.js";

const paths = inject("programs");

/** The absolute path of a program, or `undefined` if it is missing or only the full run has it. */
export function tool(name: ProgramName): string | undefined {
  return paths[name];
}

function describer(slow: boolean) {
  return (names: ProgramName[], title: string, suite: (...paths: string[]) => void): void => {
    const found = names.map(tool);
    const tags = slow || names.some((name) => programs[name].slow) ? ["slow"] : [];
    const options = found.includes(undefined) ? { skip: true } : { tags };
    describe(title, options, () => suite(...found.map((path) => path ?? "")));
  };
}

/** A suite that is given the paths of the programs it names, and is skipped if one is missing. */
export const describeWith = describer(false);

/** The same, for a suite that only `npm run test:full` runs. */
export const describeSlowWith = describer(true);

/** The same suite on Terraform and, in the full run, on OpenTofu. */
export function describeEachCli(
  title: string,
  suite: (cli: string, name: "terraform" | "tofu") => void,
): void {
  describeWith(["terraform"], `${title} on terraform`, (cli) => suite(cli, "terraform"));
  describeSlowWith(["tofu"], `${title} on tofu`, (cli) => suite(cli, "tofu"));
}
