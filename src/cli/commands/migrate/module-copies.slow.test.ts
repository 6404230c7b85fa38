import { once } from "node:events";
import { appendFileSync, existsSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, it, onTestFinished } from "vitest";
import { describeEachCli, describeWith } from "../../../../test/support/tools.js";
import { isConfiguration, origin, ours, project, requiring, stateOf } from "./fixtures/project.js";

const pinned = `${requiring(origin).replace("~> 3.0", "3.2.1")}resource "null_resource" "a" {}`;
const call = (name: string, module: string) =>
  `module "${name}" {\n  source  = "modules.test/acme/${module}"\n  version = "1.2.0"\n}\n`;
const packages = {
  cluster: {
    "main.tf": `${call("pool", "pool/null//sub")}module "own" { source = "./own" }`,
    "own/main.tf": pinned,
  },
  pool: {
    "sub/main.tf": `${pinned}\noutput "note" { value = file("\${path.module}/../note") }`,
    note: "hello",
  },
  plain: { "main.tf": 'output "one" { value = 1 }' },
};

/** A working folder whose CLI takes `packages` from a module registry on loopback. */
async function withRegistry(cli: string, files: Record<string, string>) {
  const server = createServer((request, response) => {
    const [, name, rest] = /^\/acme\/(\w+)\/null\/(.*)/.exec(request.url);
    if (rest === "versions")
      response.end(JSON.stringify({ modules: [{ versions: [{ version: "1.2.0" }] }] }));
    else if (rest.endsWith("download")) response.writeHead(204, { "x-terraform-get": "./module.zip" }).end();
    else {
      const members = Object.entries(packages[name]).map(([path, text]) => [path, Buffer.from(text)]);
      response.end(zipSync(Object.fromEntries(members)));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const tf = await project(cli, files);
  const services = `services = { "modules.v1" = "http://127.0.0.1:${server.address().port}/" }`;
  appendFileSync(join(tf.root, "cli.tfrc"), `host "modules.test" {\n  ${services}\n}\n`);
  return tf;
}

describeEachCli("migrate", (cli) => {
  it("copies the downloaded modules that pin the origin, and goes back to them", async () => {
    const modules = ["a", "b"].flatMap((name) =>
      ["pool", "own"].map((inner) => `module.${name}.module.${inner}`),
    );
    const tf = await withRegistry(cli, {
      "main.tf": requiring(origin) + call("a", "cluster/null") + call("plain", "plain/null"),
      "b.tf.json": JSON.stringify({
        module: { b: { source: "modules.test/acme/cluster/null", version: "1.2.0" } },
      }),
      "terraform.tfstate": stateOf(origin, ...modules.map((module) => ({ module }))),
    });
    await tf.run("get");
    const before = tf.snapshot();
    expect((await tf.migrate()).stdout).toContain(
      "copy module modules.test/acme/cluster/null 1.2.0 to terrasmith-modules/a",
    );
    expect(tf.snapshot()).toEqual(before);
    const configuration = tf.snapshot(isConfiguration);

    expect(await tf.migrate(["--apply"])).toMatchObject({
      code: 0,
      stderr: "",
      stdout: expect.stringContaining("No changes"),
    });
    expect(tf.read("main.tf")).toContain(
      `module "a" {\n  source  = "./terrasmith-modules/a"\n}\n${call("plain", "plain/null")}`,
    );
    expect(tf.read("terrasmith-modules/a/main.tf")).toContain('"../a.pool/sub"');

    // As in a fresh clone.
    rmSync(join(tf.cwd, ".terraform"), { recursive: true });
    await tf.run("init", "-lockfile=readonly");
    expect(await tf.run("apply", "-auto-approve")).toContain("0 added, 0 changed, 0 destroyed");
    expect(tf.read("terraform.tfstate")).not.toContain(origin);

    expect(await tf.migrate(["--undo"])).toMatchObject({ code: 0, stderr: "" });
    expect(tf.snapshot(isConfiguration)).toEqual(configuration);
    expect(existsSync(join(tf.cwd, "terrasmith-modules"))).toBe(false);
    expect(tf.read("terraform.tfstate")).not.toContain(ours);
  });
});

describeWith(["terraform"], "migrate", (cli) => {
  it("keeps a copy that was edited, or that an edited file still calls", async () => {
    const tf = await withRegistry(cli, {
      "main.tf": call("a", "pool/null//sub"),
      "terraform.tfstate": stateOf(origin, { module: "module.a" }),
    });
    await tf.migrate(["--apply"]);
    await tf.write({ "terrasmith-modules/a/note": "edited" });
    expect((await tf.migrate(["--undo"])).code).toBe(0);
    expect(tf.read("terrasmith-modules/a/note")).toBe("edited");

    await tf.migrate(["--apply"]);
    await tf.write({ "main.tf": `${tf.read("main.tf")}# later work\n` });
    expect((await tf.migrate(["--undo"])).code).toBe(0);
    expect(tf.read("main.tf")).toContain("./terrasmith-modules/a-2/sub");
    expect(tf.read("terrasmith-modules/a-2/sub/main.tf")).toContain(origin);
  });

  it("copies modules alone when asked, also for a caller outside the folder and from an absolute path", async () => {
    const tf = await project(cli, {
      "main.tf": 'module "far" { source = "./../wrapper" }',
      "../linked/main.tf": pinned,
      "terraform.tfstate": stateOf(
        origin,
        { module: "module.far.module.zip" },
        { module: "module.far.module.linked" },
      ),
    });
    await tf.write({
      "../far.zip": zipSync({ "main.tf": Buffer.from(pinned) }),
      "../wrapper/main.tf": `module "zip" { source = "${tf.cwd}/../far.zip" }\nmodule "linked" { source = "${tf.cwd}/../linked" }`,
    });
    expect(await tf.migrate(["--copy-modules"])).toMatchObject({ code: 0, stderr: "" });
    expect(tf.read("../wrapper/main.tf")).toContain(
      'module "zip" { source = "../live/terrasmith-modules/far.zip" }',
    );
    expect(tf.read("terrasmith-modules/far.linked/main.tf")).toBe(pinned);
    expect(tf.read("terraform.tfstate")).not.toContain(ours);

    expect(await tf.migrate(["--apply"])).toMatchObject({ code: 0, stderr: "" });
    expect(tf.read("../linked/main.tf")).toBe(pinned);
  });
});
