import { join } from "node:path";
import { Command, type CommandResult } from "../../../testing/driver/command.js";
import { type Report, readEvents } from "../../../testing/driver/events.js";

/** What every step of a migration needs to know. Paths are absolute. */
export interface Job {
  folder: string;
  /** The real `.terraform`. */
  dataFolder: string;
  /** A private folder that is removed at the end. */
  scratch: string;
  cli: string;
  varFiles: readonly string[];
  backendConfig: readonly string[];
  pluginDirs: readonly string[];
  signal: AbortSignal;
}

export interface RunOptions {
  workspace?: string;
  /** Out of the reach of Ctrl-C, for a command that writes state. */
  uninterruptible?: boolean;
}

/** TF_CLI_ARGS_init may have `init` switch backends, or copy one state over another. These come later, and win. */
export const sameBackend = ["-force-copy=false", "-migrate-state=false", "-reconfigure=false"];

/** The CLI, with the user's own settings and credentials, in the working folder or a copy of it. */
export class Terraform {
  constructor(
    private readonly job: Job,
    private readonly folder: string = job.folder,
    private readonly env: NodeJS.ProcessEnv = {},
  ) {}

  async run(
    args: readonly string[],
    { workspace, uninterruptible = false }: RunOptions = {},
  ): Promise<CommandResult> {
    const { cli, folder, signal } = this.job;
    signal.throwIfAborted();
    const env = {
      ...process.env,
      TF_INPUT: "0",
      TF_IN_AUTOMATION: "1",
      CHECKPOINT_DISABLE: "1",
      ...this.env,
      ...(workspace && { TF_WORKSPACE: workspace }),
    };
    // With -chdir, `path.cwd` is the real folder even in a copy.
    const options = { cwd: folder, env, detached: uninterruptible };
    const result = await new Command(cli, [`-chdir=${this.folder}`, ...args], options).result;
    signal.throwIfAborted();
    return result;
  }

  /** Runs a command that must succeed, and returns what it printed. */
  async output(command: string, args: readonly string[] = [], options: RunOptions = {}): Promise<string> {
    const { code, stdout, stderr } = await this.run([...command.split(" "), "-no-color", ...args], options);
    if (code === 0) return stdout;
    const where = options.workspace ? ` in workspace ${options.workspace}` : "";
    throw new Error(`\`${command}\` failed${where}:\n\n${(stderr || stdout).trim()}`);
  }

  init(args: readonly string[], options?: RunOptions): Promise<string> {
    return this.output(
      "init",
      [...sameBackend, ...this.job.pluginDirs.map((path) => `-plugin-dir=${path}`), ...args],
      options,
    );
  }

  async replaceProvider(workspace: string, from: string, to: string): Promise<void> {
    // The CLI's own backup is readable by everyone, so it goes where no one else can look.
    const args = ["-auto-approve", `-backup=${join(this.job.scratch, "backup")}`, from, to];
    await this.output("state replace-provider", args, { workspace, uninterruptible: true });
  }

  async plan(workspace: string, args: readonly string[] = []): Promise<Report & { empty: boolean }> {
    const varFiles = this.job.varFiles.map(
      (path) => `-var-file=${path.replaceAll("{workspace}", workspace)}`,
    );
    const { code, stdout, stderr } = await this.run(
      ["plan", "-json", "-detailed-exitcode", ...varFiles, ...args],
      { workspace },
    );
    const report = readEvents(stdout);
    if (code === 0 || code === 2) return { ...report, empty: code === 0 };
    throw new Error(
      [`\`plan\` failed in workspace ${workspace}:`, ...report.errors, stderr].join("\n\n").trim(),
    );
  }
}
