import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { untilAborted } from "terrasmith";
import { type Launch, type Runner, waitForStop } from "./commands.js";
import { type Environment, mayBeTooLarge, variableSizes } from "./environment-size.js";
import { startWatchdog, type Watchdog } from "./local-watchdog.js";
import type { Exit } from "./target.js";

const isWindows = process.platform === "win32";

// The script starts only on a line of input, which is sent once the watchdog knows of it.
// Node gives a child sockets, which Linux will not open as /dev/stdout or /dev/stderr, so `cat` puts pipes
// in front of them. It outlives an interrupt, to carry what the script says while it tidies up.
const launcher = `
read -r || exit
exec </dev/null
exec > >(trap '' TERM; command -p cat) 2> >(trap '' TERM; command -p cat >&2)
[ $# = 1 ] || export BASH_ENV=$2
exec "$0" "$1"`;

/** Runs each script with bash on this machine, on top of the variables in `inherited`. */
export function localRunner(inherited: Environment): Runner {
  return {
    place: "this machine",
    async launch(launch) {
      const bash = findBash();
      const folder = await mkdtemp(join(tmpdir(), "enos-"));
      const watchdog = startWatchdog(bash, folder);
      try {
        const file = join(folder, "script");
        await writeFile(file, launch.script, { mode: 0o700 });
        const environment = { ...inherited, ...launch.environment };
        return await runBash(bash, file, watchdog, { ...launch, environment });
      } finally {
        await rm(folder, { recursive: true, force: true });
        watchdog.dismiss();
      }
    },
    join: (outputs) => outputs.join(""),
  };
}

/** Whether this machine can start a process with these variables. Limits differ, so it tries some of their size. */
export function fitsLocally(environment: Environment): boolean {
  if (!mayBeTooLarge(environment)) return true;
  const blanks = variableSizes(environment).map(([, bytes], at) => [
    at,
    "x".repeat(bytes).slice(`${at}=\0`.length),
  ]);
  const { error } = spawnSync("/bin/sh", ["-c", ":"], { env: Object.fromEntries(blanks), stdio: "ignore" });
  return !error?.message.includes("E2BIG");
}

async function runBash(
  bash: string,
  file: string,
  watchdog: Watchdog,
  { environment, listener, onEnd, signal }: Omit<Launch, "environment"> & { environment: Environment },
): Promise<Exit> {
  signal.throwIfAborted();
  // BASH_ENV names a start-up file. Only the script's shell runs it, or it could read the launcher's input.
  const { BASH_ENV: startUpFile, ...env } = environment;
  const args = ["--norc", "-c", launcher, bash, file, ...(startUpFile === undefined ? [] : [startUpFile])];
  // In a session of its own, by which the watchdog finds everything that the script started.
  const child = spawn(bash, args, { env, detached: !isWindows });
  child.stdin.on("error", () => {});
  child.stdout.on("data", (data: Buffer) => listener("stdout", data));
  child.stderr.on("data", (data: Buffer) => listener("stderr", data));
  child.on("exit", onEnd);
  const exit = new Promise<Exit>((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (code, name) => resolve(code === null ? { signal: `${name}` } : { code }));
  });
  // Windows ends a process with its parent, and numbers processes otherwise than bash does.
  if (child.pid && !isWindows) await watchdog.watch(child.pid);
  child.stdin.end("\n");

  try {
    return await untilAborted(exit, signal);
  } catch (error) {
    if (isWindows) child.kill();
    watchdog.stopScript();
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
