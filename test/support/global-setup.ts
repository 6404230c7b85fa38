import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { installPrograms } from "./install-programs.js";
import { hostKubeApiserver } from "./kube-apiserver/host.js";
import { unmetNeeds } from "./machine.js";
import { type ProgramName, programs } from "./programs.js";

declare module "vitest" {
  interface ProvidedContext {
    programs: Partial<Record<ProgramName, string>>;
    /** Whether this run leaves out the slow tests. */
    quick: boolean;
    /** A folder for what the files of one run share. It starts empty. */
    sharedFolder: string;
    /** The environment before isolation, for the package manager's settings and cache. */
    userEnv: NodeJS.ProcessEnv;
  }
}

function findPrograms(quick: boolean): Partial<Record<ProgramName, string>> {
  const names = (Object.keys(programs) as ProgramName[]).filter((name) => !(quick && programs[name].slow));
  const paths = installPrograms(names, { goProvider: !quick });
  const missing = names
    .filter((name) => !paths[name])
    .map((name) => `Tests that need ${name} cannot run. Install ${programs[name].conda}, or micromamba.`);
  if (missing.length > 0 && process.env.CI === "true") throw new Error(missing.join("\n"));
  for (const line of missing) console.warn(line);
  return paths;
}

export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const quick = project.config.tags.some(({ name, skip }) => name === "slow" && skip);
  project.provide("quick", quick);
  project.provide("programs", findPrograms(quick));
  for (const line of unmetNeeds()) console.warn(line);
  project.provide("userEnv", { ...process.env });
  // Tests trust only the authorities that they make, and reading this file slows every start of Node.
  delete process.env.NODE_EXTRA_CA_CERTS;

  const folder = mkdtempSync(join(tmpdir(), "terrasmith-run-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  project.provide("sharedFolder", folder);
  project.onTestsRerun(() => {
    remove();
    mkdirSync(folder);
  });
  const stopKubeApiserver = await hostKubeApiserver(project);
  return () => stopKubeApiserver().finally(remove);
}
