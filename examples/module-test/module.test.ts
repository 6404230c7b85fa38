import { cpSync } from "node:fs";
import { expect, it } from "vitest";
import { folderWith } from "../../src/bundle/fixtures/folders.js";
import { succeed, terrasmith } from "../../src/cli/fixtures/run.js";
import { createSandbox } from "../../src/distribute/sandbox.js";
import { describeEachCli } from "../../test/support/tools.js";

describeEachCli("the example module", (cli) => {
  it("passes its own tests against the stand-in", async () => {
    const cwd = await folderWith();
    cpSync(import.meta.dirname, cwd, { recursive: true });
    const { mirror, env } = await createSandbox(await folderWith());
    await terrasmith(["install", "ocm", "--dir", mirror]);
    await succeed(cli, ["init"], { cwd, env });

    const result = await terrasmith(["simulate", "ocm", "--", cli, "test", "-no-color"], { cwd, env });
    expect(result).toMatchObject({
      code: 0,
      stderr: "",
      stdout: expect.stringContaining("3 passed, 0 failed"),
    });
  });
});
