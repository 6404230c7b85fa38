import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, it, onTestFinished } from "vitest";
import { goProviderMirror } from "../../../test/support/programs.js";
import { describeEachCli } from "../../../test/support/tools.js";
import { bundle } from "../../bundle/bundle.js";
import { writeFiles } from "../../bundle/files.js";
import { folderWith } from "../../bundle/fixtures/folders.js";
import { withLauncher } from "../../distribute/launcher.js";
import { zip } from "../../distribute/zip.js";
import { workspace } from "./index.js";

async function open(options) {
  const tf = await workspace(options);
  onTestFinished(tf.close);
  return tf;
}

const fixture = (name: string) => join(import.meta.dirname, "fixtures", name);

/** The Go `hashicorp/null`, under the host that each CLI assumes. */
async function mirrorWithNull() {
  const mirror = await folderWith();
  for (const host of ["registry.terraform.io", "registry.opentofu.org"]) {
    cpSync(join(goProviderMirror, "registry.terraform.io"), join(mirror, host), { recursive: true });
  }
  return mirror;
}

describeEachCli("a workspace", (cli) => {
  it("applies with an earlier release, and then with today's source", async () => {
    const release = withLauncher((await bundle(fixture("earlier-provider.ts"))).files, "disk", "1.2.0");
    const folder = await folderWith();
    writeFileSync(join(folder, "release.zip"), zip(release));
    await writeFiles(join(folder, "build"), release);

    const tf = await open({ cli, providers: { disk: join(folder, "release.zip") } });
    await tf.apply('resource "disk_file" "a" {\n name = "a"\n text = "one"\n}');
    expect((await tf.run(["version"])).stdout).toContain("disk v1.2.0");
    expect(await tf.state("disk_file.a")).toEqual({ name: "a", text: "one" });

    await tf.install({ disk: fixture("provider.ts") });
    expect(await tf.apply()).toEqual({});
    expect(await tf.state("disk_file.a")).toEqual({ name: "a", text: "one", extra: null });

    await tf.install({ disk: join(folder, "build") });
    expect((await tf.run(["version"])).stdout).toContain("disk v1.2.0");
  });

  it("takes other providers from a mirror, but never one that it was given", async () => {
    const tf = await open({
      cli,
      providers: { disk: fixture("provider.ts") },
      mirrors: [await mirrorWithNull()],
    });
    await tf.apply(`resource "null_resource" "a" {}
      resource "disk_file" "a" {\n name = "a"\n text = null_resource.a.id\n}`);
    expect(readFileSync(join(tf.dir, "a"), "utf8")).toMatch(/^\d+$/);

    await tf.install({
      "hashicorp/null": new URL("../../cli/commands/migrate/fixtures/null.ts", import.meta.url),
    });
    expect(await tf.plan()).toEqual({});
    expect((await tf.run(["version"])).stdout).toContain("null v0.1.0");
  });

  it("refreshes while a setting that is allowed to be is unknown, and closes each client", async () => {
    const tf = await open({ cli, providers: { disk: fixture("provider.ts") } });
    const file = 'resource "disk_file" "a" {\n name = "a"\n text = "one"\n}\n';
    await tf.apply(file);
    // The apply made one client, and the plan after it another.
    expect(readFileSync(join(tf.dir, "closed"), "utf8")).toBe("xx");

    const unknown = (setting) => `${file}resource "terraform_data" "b" {}
      provider "disk" { ${setting} = terraform_data.b.id }`;
    await expect(tf.plan(unknown("suffix"))).rejects.toThrow("whose suffix will be known only after apply");
    writeFileSync(join(tf.dir, "a"), "drifted");
    expect(await tf.apply(unknown("label"))).toEqual({
      "terraform_data.b": "create",
      "disk_file.a": "update",
    });
  });
});

it.each([
  ["", "holds no terraform-provider-NAME_vVERSION"],
  ["absent.zip", "Cannot unpack"],
  ["escaping.zip", "../a leads out of it"],
])("refuses the provider at %j", async (name, message) => {
  const folder = await folderWith();
  writeFileSync(join(folder, "escaping.zip"), zipSync({ "../a": new Uint8Array(1) }));
  await expect(workspace({ providers: { disk: join(folder, name) } })).rejects.toThrow(message);
});

it("refuses a mirror that does not exist", async () => {
  await expect(workspace({ providers: {}, mirrors: ["absent"] })).rejects.toThrow("absent does not exist");
});
