import { existsSync, readFileSync } from "node:fs";
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Command, type CommandResult } from "./command.js";
import { unwrap } from "./events.js";

const generatedFile = "terrasmith-providers.tf.json";

export function readIfPresent(path: string): string {
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

/** Runs the CLI in one folder, and `init` before it whenever that is needed. */
export class WorkingFolder {
  readonly #running = new Set<Command>();
  #stopped = false;
  #initializedFor: string | undefined;

  constructor(
    readonly cli: string,
    readonly path: string,
    readonly env: NodeJS.ProcessEnv,
    private readonly requiredProviders: object,
  ) {}

  async start(args: readonly string[], detached = false): Promise<Command> {
    const dependencies = await this.#declareProviders();
    if (args[0] !== "init" && dependencies !== this.#initializedFor) {
      this.#stdout(["init"], await this.#spawn(["init", "-no-color"], false).result);
    }
    this.#initializedFor = dependencies;
    return this.#spawn(args, detached);
  }

  async run(args: readonly string[]): Promise<CommandResult> {
    return (await this.start(args)).result;
  }

  /** Runs a command that must succeed, and returns what it printed. */
  async output(args: readonly string[]): Promise<string> {
    return this.#stdout(args, await this.run(args));
  }

  /** Has the next command initialize again. A lock file would refuse a provider whose bytes have changed. */
  async forgetProviders(): Promise<void> {
    this.#initializedFor = undefined;
    for (const path of [".terraform.lock.hcl", ".terraform/providers"]) {
      await rm(join(this.path, path), { recursive: true, force: true });
    }
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    for (const command of this.#running) command.kill();
    await Promise.allSettled([...this.#running].map((command) => command.result));
  }

  #stdout(args: readonly string[], { code, stdout, stderr }: CommandResult): string {
    if (code !== 0) throw new Error(`${args[0]} failed:\n\n${unwrap(stderr || stdout)}`);
    return stdout;
  }

  #spawn(args: readonly string[], detached: boolean): Command {
    if (this.#stopped) throw new Error("The workspace is closed.");
    const command = new Command(this.cli, args, { cwd: this.path, env: this.env, detached });
    const forget = (): boolean => this.#running.delete(command);
    this.#running.add(command);
    command.result.then(forget, forget);
    return command;
  }

  /** Adds `required_providers` if it is missing, and returns the parts of the configuration that `init` reads. */
  async #declareProviders(): Promise<string> {
    const names = (await readdir(this.path)).filter(
      (name) => /\.tf(\.json)?$/.test(name) && name !== generatedFile,
    );
    const texts = await Promise.all(names.map((name) => readFile(join(this.path, name), "utf8")));
    const configuration = texts.join("\n");

    const generated = join(this.path, generatedFile);
    if (/^[^#\n]*\brequired_providers"?\s*[{:]/m.test(configuration)) await rm(generated, { force: true });
    else {
      await writeFile(
        generated,
        JSON.stringify({ terraform: { required_providers: this.requiredProviders } }),
      );
    }
    return configuration.match(/\b(source"?\s*[=:]|backend\b|module\b).*/g)?.join("\n") ?? "";
  }
}
