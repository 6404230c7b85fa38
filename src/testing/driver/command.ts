import { type ChildProcess, execFile, spawn } from "node:child_process";
import { promisify } from "node:util";

/** How a command of the CLI ended, and all that it printed. */
export interface CommandResult {
  /** The exit code, or `null` if a signal ended the command. */
  code: number | null;
  stdout: string;
  stderr: string;
}

/** A command that `Workspace.start` began, for testing what an interrupt or a crash leaves behind. */
export interface RunningCommand {
  /** Settles when the command has ended, whatever its exit code. */
  readonly result: Promise<CommandResult>;
  /** Presses Ctrl-C: sends SIGINT to the CLI and the providers that it started. */
  interrupt(): void;
  /** Sends SIGKILL to the providers that this command is running, and leaves the CLI alive. */
  killProviders(): Promise<void>;
}

interface CommandOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Gives the command a process group of its own, as a shell does, so that it can be signalled. */
  detached: boolean;
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

/** One process of the CLI, started at once, with its output collected. */
export class Command implements RunningCommand {
  readonly result: Promise<CommandResult>;
  readonly #child: ChildProcess;
  readonly #detached: boolean;

  constructor(cli: string, args: readonly string[], options: CommandOptions) {
    const child = spawn(cli, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text: string) => {
        output[stream] += text;
      });
    }
    this.#child = child;
    this.#detached = options.detached;
    this.result = new Promise((resolve, reject) => {
      child.on("error", (cause) =>
        reject(new Error(`Cannot run ${cli}: ${cause.message}. Install it, or give its path.`, { cause })),
      );
      child.on("close", (code) => resolve({ code, ...output }));
    });
  }

  interrupt(): void {
    this.#signal("SIGINT");
  }

  kill(): void {
    this.#signal("SIGKILL");
  }

  async killProviders(): Promise<void> {
    const { stdout } = await promisify(execFile)("ps", ["-A", "-ww", "-opid=", "-oppid=", "-oargs="]);
    const providers = stdout
      .split("\n")
      .map((line) => line.trim().split(/\s+/))
      .filter(([, parent, ...args]) => Number(parent) === this.#child.pid && /\/providers\//.test(`${args}`));
    if (providers.length === 0) throw new Error("The command is running no provider to kill.");
    for (const [pid] of providers) signal(Number(pid), "SIGKILL");
  }

  #signal(name: NodeJS.Signals): void {
    const { pid, exitCode, signalCode } = this.#child;
    if (pid !== undefined && exitCode === null && signalCode === null) {
      signal(this.#detached ? -pid : pid, name);
    }
  }
}
