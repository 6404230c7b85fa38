import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { bundle } from "../src/bundle/bundle.js";
import type { Files } from "../src/bundle/files.js";
import { localAddress } from "../src/distribute/address.js";
import { executableName, withLauncher } from "../src/distribute/launcher.js";
import { addToMirror, packageFolder } from "../src/distribute/mirror.js";
import { createSandbox, type Sandbox } from "../src/distribute/sandbox.js";
import { installPrograms } from "../test/support/install-programs.js";
import { goProviderMirror } from "../test/support/programs.js";

const version = "1.0.0";
const sources = { ours: "localhost/terrasmith/null", go: "hashicorp/null" };

export interface Folder {
  readonly path: string;
  /** Gives what Terraform printed. */
  run(args: string[], env?: NodeJS.ProcessEnv): Promise<string>;
  forgetState(): void;
}

/** A temporary folder with a mirror, in which Terraform runs cut off from the user's settings. */
export class Stage {
  private constructor(
    readonly root: string,
    private readonly sandbox: Sandbox,
    private readonly terraform: string,
  ) {}

  static async open(): Promise<Stage> {
    const { terraform } = installPrograms(["terraform"], { goProvider: true });
    if (!terraform) {
      throw new Error("The benchmarks need terraform and terraform-provider-null from conda-forge.");
    }
    const root = mkdtempSync(join(tmpdir(), "bench-"));
    process.on("exit", () => rmSync(root, { recursive: true, force: true }));
    return new Stage(root, await createSandbox(root), terraform);
  }

  get env(): NodeJS.ProcessEnv {
    return { ...this.sandbox.env, NODE_EXTRA_CA_CERTS: undefined };
  }

  /** Gives the path of the provider's launcher. */
  async install(name: string, entry: URL): Promise<string> {
    const placement = { mirror: this.sandbox.mirror, address: localAddress(name), version };
    await addToMirror(withLauncher((await bundle(fileURLToPath(entry))).files, name, version), placement);
    return join(packageFolder(placement), executableName(name, version));
  }

  /** Puts a package in a mirror of its own, under the address of our provider, and gives the mirror. */
  async installApart(label: string, name: string, filesOf: (version: string) => Files): Promise<string> {
    const mirror = join(this.root, `${label}-${name}`);
    await addToMirror(filesOf(version), { mirror, address: localAddress(name), version });
    return mirror;
  }

  /** The same, for the binary of an origin. */
  installOrigin(name: string, binary: string): Promise<string> {
    const filesOf = (version: string): Files =>
      new Map([[executableName(name, version), readFileSync(binary)]]);
    return this.installApart("origin", name, filesOf);
  }

  folder(provider: keyof typeof sources, resources: number): Promise<Folder> {
    return this.configuration(
      `${provider}-${resources}`,
      `terraform {
        required_providers {
          null = { source = "${sources[provider]}" }
        }
      }
      resource "null_resource" "a" {
        count    = ${resources}
        triggers = { index = count.index }
      }`,
      { mirror: provider === "go" ? goProviderMirror : undefined },
    );
  }

  /** A folder with this configuration, initialised. */
  async configuration(
    name: string,
    hcl: string,
    {
      mirror = this.sandbox.mirror,
      env: settings,
    }: { mirror?: string | undefined; env?: NodeJS.ProcessEnv } = {},
  ): Promise<Folder> {
    const cwd = join(this.root, name);
    mkdirSync(cwd, { recursive: true });
    writeFileSync(join(cwd, "main.tf"), hcl);
    const run: Folder["run"] = async (args, env) => {
      const options = { cwd, env: { ...this.env, ...settings, ...env }, maxBuffer: 2 ** 30 };
      return (await promisify(execFile)(this.terraform, args, options)).stdout;
    };
    await run(["init", `-plugin-dir=${mirror}`]);
    return { path: cwd, run, forgetState: () => rmSync(join(cwd, "terraform.tfstate"), { force: true }) };
  }
}
