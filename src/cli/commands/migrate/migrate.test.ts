// The main ways through a migration. The files named *.slow.test.ts have the rest.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { describeWith } from "../../../../test/support/tools.js";
import { folderWith } from "../../../bundle/fixtures/folders.js";
import { terrasmith } from "../../fixtures/run.js";
import { isConfiguration, lockOf, origin, ours, project, requiring, stateOf } from "./fixtures/project.js";

describeWith(["terraform"], "migrate", (cli) => {
  it("refuses a plan that loses something, and otherwise goes there and back", async () => {
    const tf = await project(cli, {
      "main.tf": `${requiring(origin)}resource "null_resource" "a" {}`,
      ".terraform.lock.hcl": lockOf(origin),
      "terraform.tfstate": stateOf(origin, {}),
    });
    const [everything, configuration] = [tf.snapshot(), tf.snapshot(isConfiguration)];
    expect((await tf.migrate(["--apply"], { NULL_READ: "gone" })).stderr).toContain("was not found");
    expect(tf.snapshot()).toEqual(everything);

    expect(await tf.migrate(["--apply"])).toMatchObject({ code: 0, stderr: "" });
    for (const path of ["main.tf", ".terraform.lock.hcl", "terraform.tfstate"]) {
      expect(tf.read(path)).toContain(ours);
    }
    expect(await tf.migrate(["--undo"])).toMatchObject({ code: 0, stderr: "" });
    expect(tf.snapshot(isConfiguration)).toEqual(configuration);
    expect(tf.read("terraform.tfstate")).toContain(origin);
  });

  it("names the defaults of an older siderolabs/talos, and plans nothing once they are set", async () => {
    const fixture = (suffix: string) =>
      readFileSync(
        new URL(`../../../../providers/talos/test/fixtures/older-defaults.${suffix}`, import.meta.url),
        "utf8",
      );
    // As for user data: the plan is empty, and the next server would still get another Kubernetes.
    const hcl = fixture("tf").replace("triggers_replace =", "lifecycle { ignore_changes = all }\n$&");
    const cwd = await folderWith({ "main.tf": hcl, "terraform.tfstate": fixture("state.json") });
    const options = { cwd, env: { HOME: await folderWith() } };
    const { code, stderr } = await terrasmith(["migrate", "--apply", "--cli", cli], options);
    expect(code).toBe(1);
    expect(stderr).toContain('it["worker"] (workspace default):\n    set kubernetes_version = "1.34.0"');

    const settings = [
      ...new Set(stderr.match(/\w+_version = "[^"]+"/g)),
      `config_patches = [${stderr.match(/yamlencode\(.*\)/)}]`,
    ];
    writeFileSync(join(cwd, "main.tf"), fixture("tf").replace("# settings", settings.join("\n")));
    expect(await terrasmith(["migrate", "--cli", cli], options)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("No changes"),
    });
  });

  it("needs no arguments for a bundled provider, and installs it", { tags: ["slow"] }, async () => {
    const states = new URL("../../../../providers/talos/test/fixtures/states/", import.meta.url);
    const cwd = await folderWith({
      "main.tf": readFileSync(new URL("origin-gen-config.tf", states), "utf8"),
      "terraform.tfstate": readFileSync(new URL("origin-gen-config.state.json", states), "utf8"),
    });
    const env = { HOME: await folderWith() };
    const { code, stdout, stderr } = await terrasmith(["migrate", cwd, "--apply", "--cli", cli], { env });
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(stdout).toContain("from registry.terraform.io/tensor5/talos to localhost/terrasmith/talos");
    expect(stdout).toContain("No changes");

    rmSync(join(cwd, ".terrasmith-backups"), { recursive: true });
    expect((await terrasmith(["migrate", "--cli", cli], { cwd, env })).stdout).toContain("migrated already");
  });
});
