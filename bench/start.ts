// From starting the process to its first line of output.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createServerIdentity } from "../src/plugin/certificate.js";
import { magicCookie } from "../src/plugin/serve.js";
import { compare, type Work } from "./pairs.js";
import type { Stage } from "./stage.js";

/** Gives the work of starting a program as Terraform starts a provider. */
export function starter(stage: Stage): (command: string, ...args: string[]) => Work {
  const env = {
    ...stage.env,
    TF_PLUGIN_MAGIC_COOKIE: magicCookie,
    PLUGIN_CLIENT_CERT: createServerIdentity().cert,
  };
  return (command, ...args) =>
    async (stopClock) => {
      const child = spawn(command, args, { env, stdio: ["ignore", "pipe", "inherit"] });
      const exited = once(child, "exit");
      await once(child.stdout, "data");
      stopClock();
      child.kill();
      await exited;
    };
}

export async function* benchStart(stage: Stage, nullLauncher: string): AsyncGenerator<string> {
  const start = starter(stage);
  const bare = join(stage.root, "bare.cjs");
  writeFileSync(bare, 'require("fs").writeSync(1, "ready");');
  yield `start of the null provider, against bare Node: ${await compare(41, start(nullLauncher), start(process.execPath, bare))}`;
  for (const name of ["talos", "prodvana", "anthos", "enos", "ocm", "rhcs"]) {
    const launcher = await stage.install(name, new URL(`../providers/${name}/index.ts`, import.meta.url));
    yield `start of ${name}, against the null provider: ${await compare(41, start(launcher), start(nullLauncher))}`;
  }
}
