import { chmodSync, cpSync, lstatSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { goProviderMirror } from "../../../../test/support/programs.js";
import { describeEachCli, describeWith } from "../../../../test/support/tools.js";
import { ownPackage } from "../../support/own-package.js";
import { isConfiguration, lockOf, origin, ours, project, requiring, stateOf } from "./fixtures/project.js";

describeEachCli("migrate", (cli, name) => {
  it("takes every module and workspace from the Go provider, and back", async () => {
    const tf = await project(cli, {
      "main.tf": `${requiring("hashicorp/null")}
        variable "size" {}
        provider "null" { alias = "east" }
        resource "null_resource" "a" {
          provider = null.east
          triggers = { size = var.size, at = terraform.workspace, cwd = path.cwd, key = file("../key") }
        }
        module "json" { source = "../modules/json" }
        module "implied" { source = "./implied" }`.replaceAll("\n", "\r\n"),
      "../key": "secret",
      "../modules/json/main.tf": `resource "null_resource" "b" {
        triggers = { path = path.module, full = "\${abspath("\${path.module}/run.sh")} up" }
      }`,
      "../versions.tf.json":
        '{"terraform":{"required_providers":{"null":{"source":"hashicorp/null","version":"3.3.0"}}}}',
      "implied/main.tf": 'resource "null_resource" "c" {}',
      "default.tfvars": "size = 1",
      "prod.tfvars": "size = 9",
    });
    const link = join(tf.cwd, "../modules/json/versions.tf.json");
    symlinkSync("../../versions.tf.json", link);
    chmodSync(join(tf.cwd, "main.tf"), 0o640);
    const host = join(tf.mirror, name === "tofu" ? "registry.opentofu.org" : "registry.terraform.io");
    cpSync(join(goProviderMirror, "registry.terraform.io"), host, { recursive: true });
    await tf.write({
      "old.tf": 'module "old" { source = "../old" }',
      "../old/main.tf": requiring("hashicorp/null"),
    });
    await tf.run("init");
    rmSync(join(tf.cwd, "old.tf"));
    await tf.run("apply", "-auto-approve", "-var-file=default.tfvars");
    await tf.run("workspace", "new", "prod");
    await tf.run("apply", "-auto-approve", "-var-file=prod.tfvars");
    const before = tf.snapshot(isConfiguration);

    const applied = await tf.migrate(["--apply", "--var-file", "{workspace}.tfvars"]);
    expect(applied).toMatchObject({ code: 0, stderr: "" });
    expect(applied.stdout.match(/No changes/g)).toHaveLength(2);
    expect(applied.stdout).toContain("edit ../modules/json/versions.tf.json (outside this folder");
    expect(tf.read("main.tf")).toBe(
      before["live/main.tf"].replace("hashicorp/null", ours).replace("~> 3.0", `>= ${ownPackage.version}`),
    );
    expect(statSync(join(tf.cwd, "main.tf")).mode & 0o777).toBe(0o640);
    expect(tf.read("../old/main.tf")).toBe(before["old/main.tf"]);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(tf.read(".terraform/environment")).toBe("prod");

    // An apply is when a module that still named the origin would take its resources back.
    await tf.run("apply", "-auto-approve", "-var-file=prod.tfvars", "-var=size=10");
    for (const path of [
      "terraform.tfstate",
      "terraform.tfstate.d/prod/terraform.tfstate",
      ".terraform.lock.hcl",
    ]) {
      expect(tf.read(path)).toContain(ours);
      expect(tf.read(path)).not.toContain("hashicorp/null");
    }
    const backups = Object.keys(tf.snapshot((path) => /terrasmith-backups|\d\.backup$/.test(path)));
    expect(backups.filter((path) => path.endsWith(".tfstate"))).toHaveLength(2);
    expect(backups.filter((path) => statSync(join(tf.cwd, "..", path)).mode & 0o077)).toEqual([]);

    expect(await tf.migrate(["--undo"])).toMatchObject({ code: 0, stderr: "" });
    expect(tf.snapshot(isConfiguration)).toEqual(before);
    expect(tf.read("terraform.tfstate")).not.toContain(ours);
    await tf.run("plan", "-detailed-exitcode", "-var-file=prod.tfvars", "-var=size=10");
    expect(readdirSync(tf.temporary)).toEqual([]);
  });

  it("opens a remote backend from a fresh clone, though the origin cannot be downloaded", async () => {
    let stored = stateOf(origin, {});
    const server = createServer(async (request, response) => {
      if (request.method === "POST") stored = await text(request);
      response.end(request.method === "GET" ? stored : "");
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => void server.close());
    const backend = ["--backend-config", `address=http://127.0.0.1:${server.address().port}/state`];
    const tf = await project(cli, {
      "main.tf": `${requiring("hashicorp/null", 'backend "http" {}')}resource "null_resource" "a" {}`,
      ".terraform.lock.hcl": lockOf(origin),
    });
    const before = tf.snapshot();

    const rehearsed = await tf.migrate(backend);
    expect(rehearsed).toMatchObject({ code: 0, stdout: expect.stringContaining("No changes") });
    expect([tf.snapshot(), stored]).toEqual([before, stateOf(origin, {})]);
    expect(readdirSync(tf.cwd).sort()).toEqual([".terraform.lock.hcl", "main.tf"]);

    expect(await tf.migrate([...backend, "--apply"])).toMatchObject({ code: 0, stderr: "" });
    expect(stored).toContain(ours);
    const elsewhere = await tf.migrate(["--undo", backend[0], `${backend[1]}2`]);
    expect(elsewhere.stderr).toContain("initialized for another backend");
    expect(await tf.migrate(["--undo"])).toMatchObject({ code: 0, stderr: "" });
    expect(JSON.parse(stored).resources).toMatchObject(JSON.parse(stateOf(origin, {})).resources);
    expect(tf.snapshot(isConfiguration)).toEqual(before);
  });
});

describeWith(["tofu"], "migrate", (cli) => {
  it("keeps an encrypted state encrypted", async () => {
    const encryption = `encryption {
      key_provider "pbkdf2" "k" {
        passphrase = "a passphrase of some length"
        iterations = 200000
      }
      method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
      state {
        method   = method.aes_gcm.m
        enforced = true
      }
    }`;
    const tf = await project(cli, {
      "main.tofu": `${requiring(origin, encryption)}resource "null_resource" "a" {}`,
      "../plain.json": stateOf(origin, {}),
    });
    await tf.run("state", "push", "../plain.json");
    expect(await tf.migrate(["--apply"])).toMatchObject({ code: 0, stderr: "" });
    expect(tf.read("terraform.tfstate")).not.toContain("null_resource");
    expect(await tf.run("state", "pull")).toContain(ours);
  });
});

describeWith(["terraform"], "migrate", (cli) => {
  it("opens a folder from before Terraform 0.13, whose provider has no address", async () => {
    const files = {
      "main.tf": 'provider "null" {\n  version = "~> 2.1"\n}\nresource "null_resource" "a" {}',
      "terraform.tfstate": stateOf("", { provider: "provider.null" }).replace("1.5.0", "0.12.26"),
    };
    const tf = await project(cli, files);
    expect(await tf.migrate(["--apply"])).toMatchObject({ code: 0, stderr: "" });
    expect(tf.read("terraform.tfstate")).toContain(ours);
    expect(await tf.migrate(["--undo"])).toMatchObject({ code: 0, stderr: "" });
    expect(tf.snapshot(isConfiguration)).toEqual({ "live/main.tf": files["main.tf"] });
    expect(tf.read("terraform.tfstate")).toContain("registry.terraform.io/-/null");
  });

  it("finds a state and a data folder that are kept elsewhere", async () => {
    const tf = await project(cli, {
      "main.tf": `${requiring(origin)}resource "null_resource" "a" {}`,
      "z_override.tf": 'terraform {\n  backend "local" { path = "../states/live.tfstate" }\n}',
      "../states/live.tfstate": stateOf(origin, {}),
    });
    const env = { TF_DATA_DIR: join(tf.root, "data") };
    expect(await tf.migrate(["--apply"], env)).toMatchObject({ code: 0, stderr: "" });
    expect(JSON.parse(tf.read("../states/live.tfstate"))).toMatchObject({
      serial: 8,
      resources: [{ provider: `provider["${ours}"]` }],
    });
    expect(readdirSync(tf.cwd)).not.toContain(".terraform");
  });

  it("opens a fresh clone with tests, and a module whose source is an absolute path", async () => {
    const setup = 'run "setup" {\n  module { source = "./tests/setup" }\n}';
    const tf = await project(cli, {
      "a.tftest.hcl": setup,
      "tests/b.tftest.hcl": setup,
      "tests/setup/main.tf": 'resource "null_resource" "a" {}',
      "../live.tfstate": stateOf(origin, {}),
      "../far/main.tf": `output "note" { value = file("\${path.module}/note") }`,
      "../far/note": "hello",
    });
    await tf.write({
      "main.tf": `${requiring(origin, 'backend "local" { path = "../live.tfstate" }')}
        resource "null_resource" "a" {}
        module "far" { source = "${join(tf.cwd, "../far")}" }`,
    });
    expect(await tf.migrate(["--apply"])).toMatchObject({ code: 0, stderr: "" });
    expect(tf.read("../live.tfstate")).toContain(ours);
    expect(tf.read("tests/setup/terrasmith-providers.tf")).toContain(ours);
  });
});
