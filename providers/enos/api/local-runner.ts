import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { untilAborted } from "terrasmith";
import { type Launch, type Runner, waitForStop } from "./commands.js";
import type { Exit } from "./target.js";

const isWindows = process.platform === "win32";

// Node gives a child sockets, which Linux will not open as /dev/stdout or /dev/stderr, so `cat` puts pipes
// in front of them. It outlives an interrupt, to carry what the script says while it tidies up.
const behindPipes = `
exec > >(trap '' TERM; command -p cat) 2> >(trap '' TERM; command -p cat >&2)
exec "$0" "$1"`;

/** Runs each script with bash on this machine, on top of the variables in `inherited`. */
export function localRunner(inherited: NodeJS.ProcessEnv): Runner {
  return {
    place: "this machine",
    async launch(launch) {
      const bash = findBash();
      const folder = await mkdtemp(join(tmpdir(), "enos-"));
      const sweeper = removeOnDeath(bash, folder);
      try {
        const file = join(folder, "script");
        await writeFile(file, launch.script, { mode: 0o700 });
        return await runBash(bash, file, { ...inherited, ...launch.environment }, launch);
      } finally {
        await rm(folder, { recursive: true, force: true });
        sweeper.kill();
      }
    },
    join: (outputs) => outputs.join(""),
  };
}

/** Removes the folder if this process is killed outright, which closes the pipe. A script may hold secrets. */
function removeOnDeath(bash: string, folder: string): ChildProcess {
  const sweeper = spawn(bash, ["--norc", "-c", 'read -r; rm -rf -- "$0"', folder], {
    env: { PATH: process.env.PATH },
    stdio: ["pipe", "ignore", "ignore"],
    detached: !isWindows,
  });
  // If bash cannot start, the script's own launch says so.
  return sweeper.on("error", () => {});
}

async function runBash(
  bash: string,
  file: string,
  env: NodeJS.ProcessEnv,
  { listener, signal }: Launch,
): Promise<Exit> {
  signal.throwIfAborted();
  // In a process group of its own, so that an interrupt reaches everything the script started.
  const child = spawn(bash, ["--norc", "-c", behindPipes, bash, file], {
    env,
    stdio: ["ignore", "pipe", "pipe"],
    detached: !isWindows,
  });
  child.stdout.on("data", (data: Buffer) => listener("stdout", data));
  child.stderr.on("data", (data: Buffer) => listener("stderr", data));
  const exit = new Promise<Exit>((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (code, name) => resolve(code === null ? { signal: `${name}` } : { code }));
  });

  try {
    return await untilAborted(exit, signal);
  } catch (error) {
    terminate(child);
    await waitForStop(exit);
    child.stdout.destroy();
    child.stderr.destroy();
    throw error;
  }
}

/** Searches the provider's PATH. `spawn` would search the script's, which may be another or none. */
function findBash(): string {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const bash = folders.map((folder) => join(folder, isWindows ? "bash.exe" : "bash")).find(existsSync);
  if (!bash) throw new Error("Local commands are run by bash, which is not on PATH. Install it.");
  return bash;
}

function terminate({ pid }: ChildProcess): void {
  try {
    if (pid) process.kill(isWindows ? pid : -pid, "SIGTERM");
  } catch {
    // It has just ended by itself.
  }
}
