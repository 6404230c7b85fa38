// What the two home-made parts of a bundle's loader save, on a plan of the Talos provider.
import { compare } from "./pairs.js";
import type { Folder, Stage } from "./stage.js";

export async function* benchLoading(stage: Stage): AsyncGenerator<string> {
  async function folderOf(name: string, entry: string): Promise<Folder> {
    await stage.install(name, new URL(entry, import.meta.url));
    const folder = await stage.configuration(
      `loading-${name}`,
      `terraform {
        required_providers {
          talos = { source = "localhost/terrasmith/${name}" }
        }
      }
      resource "talos_machine_secrets" "this" {}
      data "talos_machine_configuration" "this" {
        cluster_name     = "bench"
        cluster_endpoint = "https://127.0.0.1:6443"
        machine_type     = "controlplane"
        machine_secrets  = talos_machine_secrets.this.machine_secrets
        config_patches   = [yamlencode({ machine = { install = { disk = "/dev/sda" } } })]
      }`,
    );
    await folder.run(["apply", "-auto-approve"]);
    return folder;
  }
  const joined = await folderOf("talos", "../providers/talos/index.ts");
  const modules = await folderOf("awaiting", "awaiting-provider.ts");
  const cached = (): Promise<string> => joined.run(["plan"]);
  const uncached = (): Promise<string> => joined.run(["plan"], { HOME: "", XDG_CACHE_HOME: "" });
  yield `plan without the code cache, against one with it: ${await compare(21, uncached, cached)}`;
  yield `plan as ES modules, against CommonJS without the cache: ${await compare(21, () => modules.run(["plan"]), uncached)}`;
}
