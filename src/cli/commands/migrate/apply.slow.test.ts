// Migrations that go wrong half way: the first workspace has been moved, and the second has not.
import { expect, it } from "vitest";
import { describeEachCli, describeWith } from "../../../../test/support/tools.js";
import { isConfiguration, lockOf, origin, ours, project, requiring, stateOf } from "./fixtures/project.js";

const states = ["terraform.tfstate", "terraform.tfstate.d/prod/terraform.tfstate"];
const files = {
  "main.tf": `${requiring(origin)}resource "null_resource" "a" {}`,
  ".terraform.lock.hcl": lockOf(origin),
  ...Object.fromEntries(states.map((path) => [path, stateOf(origin, {})])),
};

const atSecondMove = (action: string) =>
  `case "$TF_WORKSPACE $*" in prod*/backend-*replace-provider*" ${ours}") ${action};; esac`;

function expectAsBefore(tf) {
  expect(tf.snapshot(isConfiguration)).toEqual({
    "live/main.tf": files["main.tf"],
    "live/.terraform.lock.hcl": files[".terraform.lock.hcl"],
  });
  for (const path of states) {
    expect(JSON.parse(tf.read(path)).resources).toMatchObject(JSON.parse(files[path]).resources);
  }
}

describeEachCli("migrate", (cli) => {
  it("goes back when a move reports success and does nothing", async () => {
    const tf = await project(cli, files);
    const { code, stderr } = await tf.migrate(["--apply", ...(await tf.hooked(atSecondMove("exit 0")))]);
    expect(code).toBe(1);
    expect(stderr).toMatch(/workspace prod still names[\s\S]*was reversed/);
    expectAsBefore(tf);
  });
});

describeWith(["terraform"], "migrate", (cli) => {
  it("goes back on Ctrl-C", async () => {
    const tf = await project(cli, files);
    const { stderr } = await tf.migrate(["--apply", ...(await tf.hooked(atSecondMove("kill -INT $PPID")))]);
    expect(stderr).toMatch(/interrupted[\s\S]*was reversed/);
    expectAsBefore(tf);
  });

  it("can be undone after kill -9", async () => {
    const tf = await project(cli, files);
    await tf.migrate(["--apply", ...(await tf.hooked(atSecondMove("kill -KILL $PPID; exit")))]);
    expect(states.map((path) => tf.read(path).includes(ours))).toEqual([true, false]);
    expect((await tf.migrate(["--apply"])).stderr).toContain("cut short");
    expect((await tf.migrate(["--undo"])).code).toBe(0);
    expectAsBefore(tf);
    expect((await tf.migrate(["--undo"])).stderr).toContain("no migration to undo");
  });

  it("stops if someone applied during the rehearsal", async () => {
    const { [states[1]]: _prod, ...single } = files;
    const tf = await project(cli, { ...single, "../newer": stateOf(origin, {}, { name: "b" }) });
    const hook = await tf.hooked('case "$2" in plan) cp ../newer terraform.tfstate;; esac');
    expect((await tf.migrate(["--apply", ...hook])).stderr).toContain("default changed during the rehearsal");
    expect([tf.read("main.tf"), tf.read(states[0])]).toEqual([files["main.tf"], tf.read("../newer")]);
  });

  it("is not stopped by the results of checks, which the CLI gives in any order", async () => {
    const check_results = [..."abcdefghijklmnopqrstuvwxyz"].map((name) => ({
      object_kind: "var",
      config_addr: `var.${name}`,
      status: "pass",
    }));
    const state = JSON.stringify({ ...JSON.parse(stateOf(origin, {})), check_results });
    const tf = await project(cli, { "main.tf": files["main.tf"], [states[0]]: state });
    expect(await tf.migrate(["--apply"])).toMatchObject({ code: 0, stderr: "" });
  });

  it("goes back rather than let TF_CLI_ARGS_init switch the folder to another backend", async () => {
    const tf = await project(cli, { "main.tf": 'terraform {\n  backend "local" {}\n}' });
    await tf.run("init", "-backend-config=path=../dev.tfstate");
    await tf.write({
      "main.tf": `${requiring(origin, 'backend "local" {}')}resource "null_resource" "a" {}`,
      "../dev.tfstate": stateOf(origin, {}),
    });
    const env = { TF_CLI_ARGS_init: "-reconfigure -backend-config=path=../prod.tfstate" };
    expect((await tf.migrate(["--apply"], env)).stderr).toMatch(/configuration changed[\s\S]*was reversed/);
    expect(tf.read("../dev.tfstate")).toContain(origin);
  });

  it("undoes nothing that would lose later work", async () => {
    const { [states[1]]: _prod, ...single } = files;
    const tf = await project(cli, single);
    await tf.migrate(["--apply"]);
    const later = `${tf.read("main.tf")}\n# later work\n`;
    await tf.write({ "main.tf": later });
    expect((await tf.migrate(["--undo"])).stderr).toMatch(/not as the migration left them:\s+main\.tf/);

    const upgraded = stateOf(ours, { instances: [{ schema_version: 1, attributes: { id: "1" } }] });
    await tf.write({ "main.tf": later.replace(ours, origin), [states[0]]: upgraded });
    expect((await tf.migrate(["--undo"])).stderr).toMatch(/origin cannot read:\s+null_resource\.a/);

    await tf.write({ [states[0]]: stateOf(ours, {}).replace("6b1f0c52", "00000000") });
    expect((await tf.migrate(["--undo"])).stderr).toContain("not the one that was migrated");

    await tf.write({ [states[0]]: stateOf(ours, {}) });
    expect((await tf.migrate(["--undo"])).code).toBe(0);
    expect(tf.read("main.tf")).toContain("# later work");
    expect(tf.read(states[0])).toContain(origin);
  });
});
