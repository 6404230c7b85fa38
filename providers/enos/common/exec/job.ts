import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { ProviderError } from "terrasmith";
import type { Command } from "../../api/commands.js";
import type { Inputs } from "./schema.js";

/** What is to run, read once so that the sum describes exactly that. */
export interface Job {
  readonly commands: readonly Command[];
  readonly environment: Readonly<Record<string, string>>;
  readonly sum: string;
  readonly isSensitive: boolean;
}

export async function loadJob(inputs: Inputs & { sensitive_output?: boolean }): Promise<Job> {
  const inline = (inputs.inline ?? []).map((text, index) => command(`inline[${index}]`, text));
  const scripts = await Promise.all((inputs.scripts ?? []).map(readScript));
  const content = inputs.content === undefined ? [] : [command("content", inputs.content)];
  const variables = Object.entries(inputs.environment ?? {})
    .flatMap(([name, value]): [string, string][] => (value === undefined ? [] : [[name, value]]))
    .sort(([left], [right]) => Buffer.compare(Buffer.from(left), Buffer.from(right)));

  // The origin's rule, in which `content` comes first although it runs last. Any other would re-run everything.
  const hashed = [
    ...[...content, ...inline, ...scripts].map(({ script }) => script),
    ...variables.map(([name, value]) => `${name}:${value}`),
  ];
  return {
    commands: [...inline, ...scripts, ...content].filter(({ script }) => script.length > 0),
    environment: Object.fromEntries(variables),
    isSensitive: inputs.sensitive_output ?? false,
    sum: sha256(hashed.map(sha256).join("")),
  };
}

function command(name: string, text: string): Command {
  return { name, script: Buffer.from(text) };
}

async function readScript(path: string, index: number): Promise<Command> {
  try {
    return { name: path, script: await readFile(path) };
  } catch (cause) {
    throw new ProviderError("Could not read the script. It must exist when the plan is made.", {
      path: ["scripts", index],
      cause,
    });
  }
}

function sha256(data: string | Buffer): string {
  return createHash("sha256").update(data).digest("hex");
}
