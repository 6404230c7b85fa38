import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { describeWith } from "../../../test/support/tools.js";
import { folderWith } from "../../bundle/fixtures/folders.js";
import { startTerrasmith, terrasmith } from "../fixtures/run.js";

// test/package.test.ts runs the whole demo, from installed copies.
describeWith(["terraform"], "demo", (cli) => {
  it("leaves nothing behind when it is interrupted", async () => {
    const temporary = await folderWith();
    const demo = startTerrasmith(["demo", "--cli", cli], { env: { TMPDIR: temporary } });
    await demo.next(/destroy {2}/);
    expect(await demo.stop()).toMatchObject({ code: 1, stderr: "error: The demo was interrupted.\n" });
    expect(readdirSync(temporary)).toEqual([]);
  });
});

it("says what to install when neither CLI is there", async () => {
  const { stderr } = await terrasmith(["demo"], { env: { PATH: await folderWith() } });
  expect(stderr).toContain("Neither terraform nor tofu is on PATH");
});
