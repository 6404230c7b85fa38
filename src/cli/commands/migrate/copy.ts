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

export interface Module {
  /** The real folder of a local module, or where a downloaded one would be. */
  folder: string;
  files: ConfigFile[];
  /** The source from which it, or a module above it, was downloaded. */
  remote: string | undefined;
}

interface Manifest {
  Modules: { Key: string; Source: string; Dir: string }[];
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

export class Copy {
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

  /** Fetches the modules that are missing, and returns them all, the root first. */
  async modules(): Promise<Module[]> {
    const { folder, dataFolder } = this.job;
    const { overlay } = this;
    const downloads = join(dataFolder, "modules");
    await overlay.own(folder);
    await overlay.empty(dataFolder);
    if (existsSync(downloads)) {
      await cp(realpathSync(downloads), overlay.path(downloads), { recursive: true, verbatimSymlinks: true });
    }
    await this.terraform.output("get");

    const path = overlay.path(join(downloads, "modules.json"));
    const manifest: Manifest = existsSync(path) ? JSON.parse(await readFile(path, "utf8")) : { Modules: [] };
    const modules = new Map<string, Module>([
      ["", { folder, files: await readModule(folder), remote: undefined }],
    ]);
    for (const record of manifest.Modules.toSorted((left, right) => left.Key.length - right.Key.length)) {
      if (!isCalled(record.Key, modules)) continue;
      const remote = manifest.Modules.find(
        ({ Key, Source }) => `${record.Key}.`.startsWith(`${Key}.`) && !/^\.\.?(\/|$)/.test(Source),
      )?.Source;
      const found = resolve(overlay.path(folder), record.Dir);
      if (!existsSync(found)) continue;
      const real = found.startsWith(overlay.root) ? found.slice(overlay.root.length) : found;
      // The CLI follows links, and would go on reading the real folder.
      if (!remote) record.Dir = relative(folder, real) || ".";
      const files = (await readModule(found)).map((file) => ({
        ...file,
        path: join(real, relative(found, file.path)),
      }));
      modules.set(record.Key, { folder: real, files, remote });
    }
    if (existsSync(path)) await writeFile(path, JSON.stringify(manifest));
    return [...new Map([...modules.values()].map((module) => [module.folder, module])).values()];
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
