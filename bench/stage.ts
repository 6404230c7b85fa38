import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle } from "../src/bundle/bundle.js";
import { localAddress } from "../src/distribute/address.js";
import { executableName, withLauncher } from "../src/distribute/launcher.js";
import { addToMirror, packageFolder } from "../src/distribute/mirror.js";
import { createSandbox, type Sandbox } from "../src/distribute/sandbox.js";
import { installPrograms } from "../test/support/install-programs.js";
import { goProviderMirror } from "../test/support/programs.js";

const version = "1.0.0";
const sources = { ours: "localhost/terrasmith/null", go: "hashicorp/null" };

export interface Folder {
  run(args: string[], env?: NodeJS.ProcessEnv): void;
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

  folder(provider: keyof typeof sources, resources: number): Folder {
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
      provider === "go" ? goProviderMirror : this.sandbox.mirror,
    );
  }

  /** A folder with this configuration, initialised. */
  configuration(name: string, hcl: string, mirror: string = this.sandbox.mirror): Folder {
    const cwd = join(this.root, name);
    mkdirSync(cwd, { recursive: true });
    writeFileSync(join(cwd, "main.tf"), hcl);
    const run: Folder["run"] = (args, env) => {
      execFileSync(this.terraform, args, {
        cwd,
        env: { ...this.env, ...env },
        stdio: ["ignore", "ignore", "inherit"],
      });
    };
    run(["init", `-plugin-dir=${mirror}`]);
    return { run, forgetState: () => rmSync(join(cwd, "terraform.tfstate"), { force: true }) };
  }
}
