import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import type { Files } from "../../bundle/files.js";
import { createSandbox } from "../../distribute/sandbox.js";
import type { CommandResult, RunningCommand } from "./command.js";
import { type Changes, type Report, readEvents, unwrap } from "./events.js";
import { Installation } from "./installation.js";
import { entryPath, loadProviders } from "./providers.js";
import { type Attributes, readInstances } from "./state.js";
import { readIfPresent, WorkingFolder } from "./working-folder.js";

/** Which CLI and providers a `workspace` runs, and what it starts with. */
export interface WorkspaceOptions {
  /** The program to run, by name or path. The default is `terraform`. */
  cli?: string;
  /**
   * Each provider, by name (for `localhost/terrasmith/NAME`) or by source address. It is given as an entry file,
   * or as it was built: the zip of a release, or a folder that holds its executable.
   */
  providers: Readonly<Record<string, string | URL>>;
  /** Filesystem mirrors with other providers, such as `terraform providers mirror` writes. */
  mirrors?: readonly (string | URL)[];
  /** Environment variables for the CLI and the providers. Inherited `TF_*` variables are dropped. */
  env?: Readonly<Record<string, string | undefined>>;
  /** Values for the configuration's input variables. */
  variables?: Readonly<Record<string, string>>;
  /** A state file to start from. It is copied, and stays as it is. */
  stateFile?: string | URL;
}

/** A temporary folder in which a real CLI runs. A step that fails rejects with its diagnostics. */
export interface Workspace {
  /** The working folder, for further files such as modules. It holds `terraform.tfstate`. */
  readonly dir: string;
  /** The environment of later commands, which may be changed between steps. */
  readonly env: Record<string, string | undefined>;
  /** The warnings of every `plan`, `apply`, `refresh` and `destroy` so far. */
  readonly warnings: readonly string[];
  /** What the providers have logged so far. With `TF_LOG` in `env`, the CLI's own log too. */
  readonly logs: string;
  /**
   * Adds providers, given as in the option `providers`, each in place of any with its address. The state stays,
   * so a test can apply with an earlier release and then plan with today's source.
   */
  install(providers: WorkspaceOptions["providers"]): Promise<void>;
  /** Replaces the configuration, and runs nothing. */
  write(hcl: string): Promise<void>;
  /** Returns what an apply would do. Like `apply`, it first writes `hcl` if that is given. */
  plan(hcl?: string): Promise<Changes>;
  /** Applies, checks that a new plan is empty, and returns what was done. */
  apply(hcl?: string): Promise<Changes>;
  /** Saves the remote objects' present values in the state, and returns what had drifted. */
  refresh(): Promise<Changes>;
  /** Imports an object into a resource that the configuration already has. */
  import(address: string, id: string): Promise<void>;
  /** Destroys everything in the state, and returns what was done. */
  destroy(): Promise<Changes>;
  /** The stored attributes of a resource instance, or `undefined` if the state does not hold it. */
  state(address: string): Promise<Record<string, unknown> | undefined>;
  /** The root module's outputs by name, sensitive ones included. */
  outputs(): Promise<Record<string, unknown>>;
  /** Runs any command, and does not reject on its exit code. */
  run(args: readonly string[]): Promise<CommandResult>;
  /** Starts a command that is to be interrupted. */
  start(args: readonly string[]): Promise<RunningCommand>;
  /** Ends running commands and removes the folder. It destroys nothing. */
  close(): Promise<void>;
}

function workspaceIn(folder: WorkingFolder, root: string, install: Workspace["install"]): Workspace {
  const warnings: string[] = [];
  let shown: { stored: string; instances: Map<string, Attributes> } | undefined;
  const write = (hcl: string): Promise<void> => writeFile(join(folder.path, "main.tf"), hcl);

  async function runForReport(args: string[], hcl?: string): Promise<Report> {
    if (hcl !== undefined) await write(hcl);
    const { code, stdout, stderr } = await folder.run([...args, "-json"]);
    const report = readEvents(stdout);
    warnings.push(...report.warnings);
    if (code === 0) return report;
    throw new Error([`${args[0]} failed:`, ...report.errors, unwrap(stderr)].join("\n\n").trim());
  }

  return {
    dir: folder.path,
    env: folder.env,
    warnings,
    get logs() {
      return readIfPresent(join(root, "log"));
    },
    install,
    write,
    plan: async (hcl) => (await runForReport(["plan"], hcl)).planned,
    async apply(hcl) {
      const { planned } = await runForReport(["apply", "-auto-approve"], hcl);
      if (Object.keys((await runForReport(["plan"])).planned).length === 0) return planned;
      throw new Error(`The plan after apply is not empty:\n${await folder.output(["plan", "-no-color"])}`);
    },
    refresh: async () => (await runForReport(["apply", "-refresh-only", "-auto-approve"])).drifted,
    async import(address, id) {
      await folder.output(["import", "-no-color", address, id]);
    },
    destroy: async () => (await runForReport(["destroy", "-auto-approve"])).planned,
    async state(address) {
      const stored = readIfPresent(join(folder.path, "terraform.tfstate"));
      if (!stored || stored !== shown?.stored) {
        shown = { stored, instances: readInstances(await folder.output(["show", "-json", "-no-color"])) };
      }
      return shown.instances.get(address);
    },
    async outputs() {
      const outputs: Record<string, { value: unknown }> = JSON.parse(
        await folder.output(["output", "-json"]),
      );
      return Object.fromEntries(Object.entries(outputs).map(([name, { value }]) => [name, value]));
    },
    run: (args) => folder.run(args),
    start: (args) => folder.start(args, true),
    async close() {
      await folder.stop();
      await rm(root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

/** Opens a workspace with providers that are built already, by name or source address. */
export async function openWorkspace(
  bundles: ReadonlyMap<string, Files>,
  { cli = "terraform", env, variables = {}, stateFile, mirrors = [] }: Omit<WorkspaceOptions, "providers">,
): Promise<Workspace> {
  const root = await mkdtemp(join(tmpdir(), "terrasmith-"));
  try {
    const dir = join(root, "work");
    await mkdir(dir);
    if (stateFile) await writeFile(join(dir, "terraform.tfstate"), await readFile(stateFile));
    const sandbox = await createSandbox(root);
    const environment = {
      ...sandbox.env,
      TF_LOG_PROVIDER: "trace",
      TF_LOG_PATH: join(root, "log"),
      ...Object.fromEntries(Object.entries(variables).map(([name, value]) => [`TF_VAR_${name}`, value])),
      ...env,
    };
    const installation = new Installation(sandbox, mirrors.map(entryPath));
    await installation.add(bundles);
    // The CLI runs in another folder, where a relative path would lead nowhere.
    const program = basename(cli) === cli ? cli : resolve(cli);
    const folder = new WorkingFolder(program, dir, environment, installation.required);
    return workspaceIn(folder, root, async (providers) => {
      await installation.add(await loadProviders(providers));
      await folder.forgetProviders();
    });
  } catch (error) {
    await rm(root, { recursive: true, force: true });
    throw error;
  }
}

/**
 * Builds the providers, and opens a temporary folder in which a real Terraform or OpenTofu runs them. The
 * CLI sees only the providers that it is given, and none of the user's settings, so a test asks no registry.
 *
 * ```ts
 * const tf = await workspace({ providers: { acme: new URL("index.ts", import.meta.url) } });
 * await tf.apply('resource "acme_note" "a" { text = "hello" }');
 * await tf.close();
 * ```
 */
export async function workspace(options: WorkspaceOptions): Promise<Workspace> {
  return openWorkspace(await loadProviders(options.providers), options);
}
