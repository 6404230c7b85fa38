import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, it } from "vitest";
import { describeSlowWith } from "../../../test/support/tools.js";
import { folderWith } from "../../bundle/fixtures/folders.js";
import { depotSpec, startDepot } from "../../openapi/fixtures/depot.js";
import { npmInstall } from "../fixtures/npm.js";
import { start, succeed, terrasmith } from "../fixtures/run.js";

const spec = resolve(depotSpec);

describeSlowWith(["terraform"], "generate", (cli) => {
  it("goes from a description to an applied resource, reference pages and a release", async () => {
    const cwd = join(await folderWith(), "depot");
    expect((await terrasmith(["generate", spec, "--name", "depot", "--out", cwd])).stdout).toContain(
      "npm run example",
    );
    await npmInstall(cwd);

    const { url, objects } = await startDepot();
    const env = { TF: cli, DEPOT_URL: url, DEPOT_TOKEN: "depot-token", npm_config_update_notifier: "false" };
    expect(await succeed("npm", ["test"], { cwd, env })).toMatch(/skipped 4/);
    expect(objects.size).toBe(0);
    const example = start("npm", ["run", "example"], { cwd, env });
    await example.next(/Enter a value/);
    example.stdin.end("yes\n");
    expect((await example.result).code).toBe(0);
    expect(objects.size).toBe(1);

    for (const args of [
      ["docs"],
      ["build"],
      ["release"],
      ["generate", spec, "--name", "depot", "--out", "."],
    ]) {
      await succeed("npx", ["terrasmith", ...args], { cwd, env });
    }
    expect(readFileSync(join(cwd, "docs/resources/project_bucket.md"), "utf8")).toContain(
      "depot_project.example.id",
    );
  });
});

it.each([
  [[spec, "--name", "My_Cloud", "--out", "new"], 2, "Use lower-case letters and digits"],
  [[spec, "--name", "depot", "--out", "taken"], 1, "taken has src, but is not a generated project"],
  [["taken/src/a.ts", "--name", "depot", "--out", "new"], 1, "is not an OpenAPI description"],
])("refuses %j, and writes nothing", async (args, code, message) => {
  const cwd = await folderWith({ "taken/src/a.ts": "" });
  expect(await terrasmith(["generate", ...args], { cwd })).toMatchObject({
    code,
    stderr: expect.stringContaining(message),
  });
  expect(readdirSync(cwd, { recursive: true })).toEqual(["taken", "taken/src", "taken/src/a.ts"]);
});
