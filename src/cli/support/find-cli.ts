import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

export interface Cli {
  /** What to run, from any folder. */
  command: string;
  /** Such as "Terraform v1.15.5". */
  version: string;
}

/** The CLI that the user named, or else whichever of the two is on PATH. */
export function findCli(named?: string, env = process.env): Cli {
  const candidates = named ? [named.includes("/") ? resolve(named) : named] : ["terraform", "tofu"];
  for (const command of candidates) {
    const { stdout } = spawnSync(command, ["version"], {
      encoding: "utf8",
      env: { ...env, CHECKPOINT_DISABLE: "1" },
    });
    const version = /^(Terraform|OpenTofu) v\S+/m.exec(stdout ?? "")?.[0];
    if (version) return { command, version };
  }
  throw new Error(
    named
      ? `Cannot run ${named} as Terraform or OpenTofu. Give --cli the name or path of one of them.`
      : "Neither terraform nor tofu is on PATH. Install one of them, or give its path with --cli.",
  );
}
