import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { describeEachCli } from "../../../test/support/tools.js";
import { folderWith, greeter, greeterConfig } from "../../bundle/fixtures/folders.js";
import { succeed, terrasmith } from "../fixtures/run.js";

describeEachCli("install", (cli) => {
  it("builds an entry into the folder that the CLI searches unasked", async () => {
    const cwd = await folderWith(greeter({ "main.tf": greeterConfig() }));
    const options = { cwd, env: { HOME: await folderWith() } };
    const { stdout } = await terrasmith(["install", "src/index.ts"], options);
    expect(stdout).toContain('greeter = { source = "localhost/terrasmith/greeter", version = "1.2.3" }');
    // Without the package there, `init` would go on to ask the host.
    expect(readdirSync(join(options.env.HOME, ".terraform.d/plugins/localhost/terrasmith"))).toEqual([
      "greeter",
    ]);
    await succeed(cli, ["init"], options);
    expect(await succeed(cli, ["plan", "-no-color"], options)).toContain('text = "HELLO"');
  });

  it("serves a short address at a chosen version", async () => {
    const cwd = await folderWith(greeter({ "main.tf": greeterConfig("Someone/greeter") }));
    await terrasmith(["install", ".", "--dir", "mirror", "--as", "Someone/greeter@7.0.0"], { cwd });
    expect(await succeed(cli, ["init", "-no-color", "-plugin-dir=mirror"], { cwd })).toContain("v7.0.0");
  });
});

it("installs the same bytes twice, but never other bytes under one version", async () => {
  const cwd = await folderWith(greeter());
  const install = () => terrasmith(["install", ".", "--dir", "mirror"], { cwd });
  await install();
  expect(await install()).toMatchObject({ code: 0, stdout: expect.stringContaining("Already installed") });
  writeFileSync(join(cwd, "src/word.ts"), 'export const word = () => "bye";');
  expect(await install()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("1.2.3 is already installed with other contents"),
  });
  expect(readdirSync(join(cwd, "mirror"))).toEqual(["localhost"]);
});

it.each([
  ["provider_installation {\r\n  direct {}\r\n}\r\n", true],
  ["# provider_installation {}\n/* provider_installation {\n} */", false],
])("says what to add when ~/.terraformrc holds %j: %s", async (settings, advised) => {
  const cwd = await folderWith(greeter({ ".terraformrc": settings }));
  const { stdout } = await terrasmith(["install", "."], { cwd, env: { HOME: cwd } });
  expect(stdout.includes(`path    = "${cwd}/.terraform.d/plugins"`)).toBe(advised);
});

it.each([
  ['path = "MIRROR/"', false],
  ['path = "MIRROR"\n include = [\n "a/b",\n "Someone/*",\n ]', false],
  ['path = "MIRROR"\n include = ["*/*/*"]\n exclude = ["localhost/*/*"]', false],
  ['path = "MIRROR"\n include = ["localhost/terrasmith/*"]', true],
  ['path = "MIRROR"\n exclude = ["registry.terraform.io/*/*"]', true],
  ['path = "MIRROR-old"', true],
])("says what to add when the CLI's mirror has %j: %s", async (body, advised) => {
  const cwd = await folderWith();
  const block = `filesystem_mirror {\n${body.replace("MIRROR", join(cwd, "mirror"))}\n}`;
  writeFileSync(join(cwd, ".terraformrc"), `provider_installation {\n${block}\n}`);
  const args = ["install", "talos", "--dir", "mirror", "--as", "registry.terraform.io/someone/talos@1.0.0"];
  const { code, stdout } = await terrasmith(args, { cwd, env: { HOME: cwd } });
  expect([code, stdout.includes("Merge this")]).toEqual([0, advised]);
});

it.each([
  [[".", "--as", "a/b"], "--as needs a mirror of its own"],
  [["--dir", "mirror", "--as", "a/b"], "--as needs exactly one provider"],
  [[".", "--dir", "mirror", "--as", "a/b@1"], 'The version "1" in --as must be'],
  [[".", "aws", "--dir", "mirror"], 'There is no provider "aws"'],
])("installs nothing for %j", async (args, message) => {
  const cwd = await folderWith(greeter());
  expect((await terrasmith(["install", ...args], { cwd, env: { HOME: cwd } })).stderr).toContain(message);
  expect(["mirror", ".terraform.d"].filter((name) => existsSync(join(cwd, name)))).toEqual([]);
});
