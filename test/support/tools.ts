// Gives tests the real programs that global-setup.ts found or installed.
import { describe, inject } from "vitest";
import type { ProgramName } from "./programs.js";

const paths = inject("programs");

/** The absolute path of a program, or `undefined` if it is missing. */
export function tool(name: ProgramName): string | undefined {
  return paths[name];
}

/** A suite that is given the paths of the programs it names, and is skipped if one is missing. */
export function describeWith(names: ProgramName[], title: string, suite: (...paths: string[]) => void): void {
  const found = names.map(tool);
  describe.skipIf(found.includes(undefined))(title, () => suite(...found.map((path) => path ?? "")));
}

/** The same suite on Terraform and on OpenTofu. */
export function describeEachCli(
  title: string,
  suite: (cli: string, name: "terraform" | "tofu") => void,
): void {
  for (const name of ["terraform", "tofu"] as const) {
    describeWith([name], `${title} on ${name}`, (cli) => suite(cli, name));
  }
}
