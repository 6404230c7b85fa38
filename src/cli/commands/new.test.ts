import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { describeWith } from "../../../test/support/tools.js";
import { folderWith } from "../../bundle/fixtures/folders.js";
import { npmInstall } from "../fixtures/npm.js";
import { start, succeed, terrasmith } from "../fixtures/run.js";

describeWith(["terraform"], "new", (cli) => {
  it("goes from an empty folder to an applied resource and a passing test", async () => {
    const parent = await folderWith();
    const cwd = join(parent, "terraform-provider-note");
    expect((await terrasmith(["new", cwd])).stdout).toContain("npm install\n  npm run example");
    await npmInstall(cwd);

    const env = { TF: cli, npm_config_update_notifier: "false" };
    const example = start("npm", ["run", "example"], { cwd, env });
    await example.next(/Enter a value/);
    example.stdin.end("yes\n");
    expect((await example.result).code).toBe(0);
    expect(readFileSync(join(cwd, "example/notes/hello.txt"), "utf8")).toBe("Hello from TypeScript");

    expect(await succeed("npm", ["test"], { cwd, env })).toMatch(/pass 1/);
    expect(readFileSync(join(cwd, ".gitignore"), "utf8")).toContain("terraform.tfstate");
  });
});

describeWith(["actionlint", "shellcheck"], "the workflow of a new project", (actionlint, shellcheck) => {
  it("passes actionlint, and refuses a tag that is not the version", async () => {
    const cwd = join(await folderWith(), "note");
    await terrasmith(["new", cwd]);
    const path = ".github/workflows/ci.yml";
    expect(await succeed(actionlint, ["-shellcheck", shellcheck, path], { cwd })).toBe("");

    const { steps } = parse(readFileSync(join(cwd, path), "utf8")).jobs.package;
    const { run } = steps.find(({ name }) => name?.startsWith("Check the tag"));
    const check = (tag: string) => start("bash", ["-ec", run], { cwd, env: { GITHUB_REF_NAME: tag } }).result;
    expect(await check("v0.1.0")).toMatchObject({ code: 0 });
    expect(await check("v0.2.0")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("calls for v0.1.0"),
    });
  });
});

it.each([
  ["My_Cloud", "Use lower-case letters and digits"],
  ["terraform", "is the built-in provider"],
  ["taken", "taken exists and is not empty"],
])("refuses the name %s", async (name, message) => {
  const cwd = await folderWith({ "taken/file": "" });
  expect((await terrasmith(["new", name], { cwd })).stderr).toContain(message);
  expect(readdirSync(cwd, { recursive: true })).toEqual(["taken", "taken/file"]);
});
