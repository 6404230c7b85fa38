// The real state, wherever it is kept. In the working folder itself, the CLI will not touch it unless
// every provider in the lock file is installed, and the origin may be gone for good. So it is reached
// from a copy that has the backend's settings and calls for no provider.
import { mkdir, mkdtemp, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { lockName, readText } from "./lock-file.js";
import { type ConfigFile, readModule } from "./module.js";
import { Overlay } from "./overlay.js";
import { providersIn, readState, type State } from "./state.js";
import { edited, select } from "./syntax.js";
import { type Job, sameBackend, Terraform } from "./terraform.js";

// OpenTofu's backend and encryption settings may refer to variables and locals.
const settings = ["terraform", "variable", "locals"];

function settingsOnly({ text, json, entries }: ConfigFile): string {
  const unwanted = [
    ...entries.filter(({ name }) => !settings.includes(name)),
    ...select(entries, "terraform", "required_providers"),
  ];
  const blank = json ? '"//": ""' : "";
  return edited(
    text,
    unwanted.map(({ start, end }) => ({ start, end, text: blank })),
  );
}

/** The modules of a test call for providers too. */
async function hideTests(overlay: Overlay, folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    if (/\.(tf|tofu)test\.(hcl|json)$/.test(name)) await overlay.hide(join(folder, name));
  }
}

export class Backend {
  private constructor(
    private readonly terraform: Terraform,
    private readonly scratch: string,
  ) {}

  static async open(job: Job): Promise<Backend> {
    const scratch = await mkdtemp(join(job.scratch, "backend-"));
    const overlay = new Overlay(join(scratch, "copy"));
    const files = await readModule(job.folder);
    for (const file of files) await overlay.write(file.path, settingsOnly(file));
    await overlay.hide(join(job.folder, lockName));
    for (const folder of [job.folder, join(job.folder, "tests")]) await hideTests(overlay, folder);

    // This is where `init` keeps the backend's settings, those of -backend-config included.
    const saved = join(job.dataFolder, "terraform.tfstate");
    const text = readText(saved);
    await overlay.empty(job.dataFolder);
    for (const path of [saved, join(job.dataFolder, "environment")]) {
      const contents = readText(path);
      if (contents !== undefined) await overlay.write(path, contents);
    }

    const env = { TF_DATA_DIR: overlay.path(job.dataFolder) };
    const terraform = new Terraform(job, overlay.path(job.folder), env);
    const configured = files.some(({ entries }) =>
      select(entries, "terraform", "*").some(({ name }) => name === "backend" || name === "cloud"),
    );
    if (configured && (text === undefined || job.backendConfig.length > 0)) {
      const nowhere = join(scratch, "no-providers");
      await mkdir(nowhere);
      const config = job.backendConfig.map((setting) => `-backend-config=${setting}`);
      const { stderr } = await terraform.run([
        "init",
        "-no-color",
        ...sameBackend,
        `-plugin-dir=${nowhere}`,
        ...config,
      ]);
      if (stderr.includes("Backend configuration changed")) {
        throw new Error(
          "This folder is initialized for another backend than --backend-config gives. Run `init -reconfigure` first.",
        );
      }
      // It fails for want of the state's providers, but only after it has set up the backend.
      if (readText(overlay.path(saved)) === undefined) {
        throw new Error(
          `Cannot open the backend. Give its settings with --backend-config.\n\n${stderr.trim()}`,
        );
      }
    }
    return new Backend(terraform, scratch);
  }

  async pull(workspace: string): Promise<State> {
    return readState(workspace, await this.terraform.output("state pull", [], { workspace }));
  }

  async pullAll(): Promise<State[]> {
    const listed = await this.terraform.output("workspace list").catch((error: Error) => {
      // Some backends, such as http, keep one state and refuse the question.
      if (error.message.includes("workspaces not supported")) return "* default";
      throw error;
    });
    const states: State[] = [];
    for (const [, name = ""] of listed.matchAll(/^[* ] (\S+)$/gm)) states.push(await this.pull(name));
    return states;
  }

  /** The CLI refuses it if someone has written a later version meanwhile. */
  async push(workspace: string, text: string): Promise<void> {
    const file = join(this.scratch, "pushed");
    await writeFile(file, text);
    await this.terraform.output("state push", [file], { workspace, uninterruptible: true });
  }

  async replaceProvider(workspace: string, from: string, to: string): Promise<void> {
    await this.terraform.replaceProvider(workspace, from, to);
    // It also succeeds when it finds nothing to replace.
    if (providersIn(await this.pull(workspace)).includes(from)) {
      throw new Error(
        `The state of workspace ${workspace} still names ${from} after \`state replace-provider\`.`,
      );
    }
  }
}
