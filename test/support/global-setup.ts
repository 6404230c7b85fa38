import type { TestProject } from "vitest/node";
import { installPrograms } from "./install-programs.js";
import { type ProgramName, programs } from "./programs.js";

declare module "vitest" {
  interface ProvidedContext {
    programs: Partial<Record<ProgramName, string>>;
    /** The environment before isolation, for the package manager's settings and cache. */
    userEnv: NodeJS.ProcessEnv;
  }
}

export default function setup(project: TestProject): void {
  const paths = installPrograms();
  const missing = Object.entries(programs)
    .filter(([name]) => !paths[name as ProgramName])
    .map(([name, { conda }]) => `Tests that need ${name} cannot run. Install ${conda}, or micromamba.`);
  if (missing.length > 0 && process.env.CI === "true") throw new Error(missing.join("\n"));
  for (const line of missing) console.warn(line);

  project.provide("programs", paths);
  project.provide("userEnv", { ...process.env });
  // Tests trust only the authorities that they make, and reading this file slows every start of Node.
  delete process.env.NODE_EXTRA_CA_CERTS;
}
