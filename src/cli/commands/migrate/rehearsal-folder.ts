// The copy of the working folder in which a migration is rehearsed. It keeps its state to itself.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import { isAbsolute, join, relative, resolve } from "node:path";
import { type ConfigFile, configFile, readModule } from "./module.js";
import { Overlay } from "./overlay.js";
import type { State } from "./state.js";
import { type Edit, edited, select } from "./syntax.js";
import { type Job, Terraform } from "./terraform.js";
import { type Token, tokenize } from "./tokens.js";

/** One call of a module. Several calls may share a folder. */
export interface Module {
  /** The names of the calls that lead to it, joined by dots. Empty for the root. */
  key: string;
  /** The real folder of a local module, or where a downloaded one would be. */
  folder: string;
  files: ConfigFile[];
  caller?: Module | undefined;
  /** Whether it, or a module above it, was downloaded. */
  remote: boolean;
  /** Set if its own source is not a local path. */
  download?: Download | undefined;
}

/** The package that the CLI fetched for a module, which may be in a subfolder of it. */
export interface Download {
  key: string;
  source: string;
  version: string | undefined;
  /** Where it would be in the real folder. */
  folder: string;
  /** Where it can be read now. */
  fetched: string;
}

interface Manifest {
  Modules: { Key: string; Source: string; Version?: string; Dir: string }[];
}

/** Makes `abspath()` give what it gives in the real folder. Otherwise every use of it would plan a change. */
function withRealPaths({ text, json }: ConfigFile, prefix: string): string {
  const edits = (tokens: readonly Token[]): Edit[] =>
    tokens.flatMap(({ start, end, inner }, index) => {
      const call = text.slice(start, end) === "abspath" ? tokens[index + 1] : undefined;
      if (!call || text[call.start] !== "(") return edits(inner);
      return [
        { start, end: start, text: "trimprefix(" },
        {
          start: call.end,
          end: call.end,
          text: `, ${Buffer.from(JSON.stringify(prefix)).toString("latin1")})`,
        },
      ];
    });
  return json ? text : edited(text, edits(tokenize(text, false)));
}

/** The manifest also keeps the modules that were called once, and no longer are. */
function isCalled(key: string, modules: ReadonlyMap<string, Module>): boolean {
  const path = key.split(".");
  const name = path.pop() ?? "";
  const parent = modules.get(path.join("."));
  // The module of a test's `run` block has no parent.
  if (!parent) return path[0] === "test";
  return parent.files.some(({ entries }) => select(entries, "module", name).length > 0);
}

/** Reads a module in the copy, and gives its files the paths that they have in the real folder. */
async function readModuleAs(found: string, real: string): Promise<ConfigFile[]> {
  return (await readModule(found)).map((file) => ({ ...file, path: join(real, relative(found, file.path)) }));
}

export class RehearsalFolder {
  readonly terraform: Terraform;
  readonly overlay: Overlay;

  constructor(private readonly job: Job) {
    this.overlay = new Overlay(join(job.scratch, "copy"));
    const { TF_DATA_DIR } = process.env;
    this.terraform = new Terraform(job, this.overlay.path(job.folder), {
      TF_DATA_DIR: TF_DATA_DIR && isAbsolute(TF_DATA_DIR) ? this.overlay.path(job.dataFolder) : TF_DATA_DIR,
      // The user's would be meant for the real backend.
      TF_CLI_ARGS_init: undefined,
      TF_WORKSPACE: undefined,
    });
  }

  /** Gives the copy a data folder of its own, with the modules that were downloaded already. */
  async open(): Promise<void> {
    const { folder, dataFolder } = this.job;
    const downloads = join(dataFolder, "modules");
    await this.overlay.own(folder);
    await this.overlay.empty(dataFolder);
    if (!existsSync(downloads)) return;
    await cp(realpathSync(downloads), this.overlay.path(downloads), {
      recursive: true,
      verbatimSymlinks: true,
    });
  }

  /** Fetches the modules that are missing, and returns every call, each after its caller. */
  async modules(): Promise<Module[]> {
    const { folder, dataFolder } = this.job;
    const { overlay } = this;
    await this.terraform.output("get");

    const path = overlay.path(join(dataFolder, "modules", "modules.json"));
    const manifest: Manifest = existsSync(path) ? JSON.parse(await readFile(path, "utf8")) : { Modules: [] };
    const modules = new Map<string, Module>([
      ["", { key: "", folder, files: await readModuleAs(overlay.path(folder), folder), remote: false }],
    ]);
    for (const record of manifest.Modules.toSorted((left, right) => left.Key.length - right.Key.length)) {
      const { Key: key, Source: source, Version: version } = record;
      const found = resolve(overlay.path(folder), record.Dir);
      if (!isCalled(key, modules) || !existsSync(found)) continue;
      const real = found.startsWith(overlay.root) ? found.slice(overlay.root.length) : found;
      const caller = modules.get(key.split(".").slice(0, -1).join("."));
      const root = join(dataFolder, "modules", key);
      const download = /^\.\.?(\/|$)/.test(source)
        ? undefined
        : { key, source, version, folder: root, fetched: realpathSync(overlay.path(root)) };
      const remote = download !== undefined || caller?.remote === true;
      // The CLI follows links, and would go on reading the real folder.
      if (!remote) record.Dir = relative(folder, real) || ".";
      modules.set(key, {
        key,
        folder: real,
        files: await readModuleAs(found, real),
        caller,
        remote,
        download,
      });
    }
    if (existsSync(path)) await writeFile(path, JSON.stringify(manifest));
    return [...modules.values()];
  }

  write(path: string, text: string): Promise<void> {
    return this.overlay.write(path, withRealPaths(configFile(path, text), this.overlay.root));
  }

  /** Swaps the backend for a local one, out of reach of the real state. */
  async isolate(states: readonly State[]): Promise<void> {
    const { folder, scratch } = this.job;
    const local = { path: join(scratch, "default.tfstate"), workspace_dir: join(scratch, "workspaces") };
    for (const { workspace } of states.filter(({ workspace }) => workspace !== "default")) {
      await mkdir(join(local.workspace_dir, workspace), { recursive: true });
    }
    for (const name of ["terraform.tfstate", "terraform.tfstate.backup", "terraform.tfstate.d"]) {
      await this.overlay.hide(join(folder, name));
    }
    // Overrides are merged in the order of their names, so this one is last.
    const override = Buffer.from(JSON.stringify({ terraform: { backend: { local } } }));
    await this.overlay.write(join(folder, "~~rehearsal_override.tf.json"), override.toString("latin1"));
  }

  /** The rehearsal writes state, so it must be certain that `init` took the local backend. */
  checkIsolated(): void {
    const { dataFolder, scratch } = this.job;
    const saved = readFileSync(this.overlay.path(join(dataFolder, "terraform.tfstate")), "utf8");
    if (JSON.parse(saved).backend?.config?.workspace_dir === join(scratch, "workspaces")) return;
    throw new Error("The copy would use the real backend. Move the backend block out of its override file.");
  }
}
