import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";

/** What the stand-ins run commands on: this machine, in a home folder that goes away with them. */
export class Machine {
  readonly home = mkdtempSync(join(tmpdir(), "enos-simulator-"));
  private readonly running = new Set<ChildProcessWithoutNullStreams>();

  /** Like sshd and container runtimes, it gives each command a session of its own. */
  start([program = "", ...args]: readonly string[]): ChildProcessWithoutNullStreams {
    const env = { PATH: process.env.PATH, HOME: this.home, TMPDIR: this.home, SHELL: "/bin/sh" };
    const child = spawn(program, args, { cwd: this.home, env, detached: true });
    this.running.add(child);
    child.on("error", (error) => child.stderr.emit("data", Buffer.from(error.message)));
    child.stdin.on("error", () => {});
    child.once("close", () => this.running.delete(child));
    return child;
  }

  async close(): Promise<void> {
    for (const { pid } of this.running) {
      try {
        if (pid) process.kill(-pid, "SIGKILL");
      } catch {
        // It has just ended by itself.
      }
    }
    await rm(this.home, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** A command's exit code once its output is complete, with a signal counted as a shell counts it. */
export function exitCode(child: ChildProcessWithoutNullStreams): Promise<number> {
  return new Promise((resolve) => {
    child.once("close", (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 1)));
  });
}
