import { expect, it } from "vitest";
import { describeWith } from "../../../../test/support/tools.js";
import { isConfiguration, origin, ours, project, requiring, stateOf } from "./fixtures/project.js";

const main = `${requiring(origin)}resource "null_resource" "a" {}`;
const prod = "terraform.tfstate.d/prod/terraform.tfstate";

describeWith(["terraform"], "migrate --undo", (cli) => {
  it("leaves a workspace that had been moved before, and can be run again if it fails", async () => {
    const tf = await project(cli, {
      "main.tf": main,
      "terraform.tfstate": stateOf(origin, {}),
      [prod]: stateOf(ours, {}),
    });
    expect(await tf.migrate(["--apply"])).toMatchObject({ code: 0, stderr: "" });
    const locked = await tf.hooked('case "$3" in replace-provider) echo locked; exit 1;; esac');
    expect((await tf.migrate(["--undo", ...locked])).stderr).toMatch(/locked[\s\S]*--undo` again/);
    expect(await tf.migrate(["--undo"])).toMatchObject({ code: 0, stderr: "" });
    expect(tf.read("terraform.tfstate")).toContain(origin);
    expect(tf.read(prod)).toBe(stateOf(ours, {}));
  });

  it("takes back one backend after another", async () => {
    const tf = await project(cli, {
      "main.tf": `${requiring(origin, 'backend "local" {}')}resource "null_resource" "a" {}`,
      "../dev.tfstate": stateOf(origin, {}),
      "../prod.tfstate": stateOf(origin, {}).replace("6b1f0c52", "00000000"),
    });
    const before = tf.snapshot(isConfiguration);
    async function migrate(flag: string, name: string) {
      const env = { TF_DATA_DIR: `.terraform/${name}` };
      const result = await tf.migrate([flag, "--backend-config", `path=../${name}.tfstate`], env);
      expect(result).toMatchObject({ code: 0, stderr: "" });
      return result.stdout;
    }
    await migrate("--apply", "dev");
    await migrate("--apply", "prod");
    expect(await migrate("--undo", "prod")).toMatch(/still require the new provider[^:]*:\s+main\.tf/);
    expect(tf.read("../prod.tfstate")).toContain(origin);
    expect(tf.read("../dev.tfstate")).toContain(ours);
    await migrate("--undo", "dev");
    expect(tf.read("../dev.tfstate")).toContain(origin);
    expect(tf.snapshot(isConfiguration)).toEqual(before);
  });

  it("does not pass over a file that was edited after a crash", async () => {
    const tf = await project(cli, { "main.tf": main, "terraform.tfstate": stateOf(origin, {}) });
    const crash = await tf.hooked(`[ "$1 $2" = "-chdir=$PWD init" ] && kill -KILL $PPID && exit`);
    await tf.migrate(["--apply", ...crash]);
    await tf.write({ "main.tf": `${tf.read("main.tf")}\n# later work\n` });
    expect((await tf.migrate(["--undo"])).stderr).toMatch(/not as the migration left them:\s+main\.tf/);
    expect(tf.read("terraform.tfstate")).toContain(ours);
  });

  it("moves what was first applied after the migration", async () => {
    const tf = await project(cli, { "main.tf": main });
    expect(await tf.migrate(["--apply"])).toMatchObject({ code: 0, stderr: "" });
    await tf.run("apply", "-auto-approve");
    expect(await tf.migrate(["--undo"])).toMatchObject({ code: 0, stderr: "" });
    expect(JSON.parse(tf.read("terraform.tfstate")).resources).toMatchObject([
      { provider: `provider["${origin}"]` },
    ]);
  });
});
