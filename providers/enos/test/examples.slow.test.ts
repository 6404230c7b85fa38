import { readFileSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { describeWith } from "../../../test/support/tools.js";
import { simulate } from "../simulator/index.js";
import { workspaceForTest } from "./fixtures/harness.js";

describeWith(["terraform"], "the enos examples", (cli) => {
  it.each([
    ["basic", { platform: expect.stringContaining(`${process.platform}/`) }],
    ["provision", { banner: "Provisioned by Terrasmith" }],
    [
      "pod-and-task",
      { notes: { pod: "This pod runs under kubernetes.", task: "This task runs under nomad." } },
    ],
  ])("%s applies against the stand-ins", async (name, outputs) => {
    const simulation = await simulate();
    onTestFinished(simulation.close);
    const tf = await workspaceForTest(cli, { env: simulation.env, variables: simulation.variables });
    await tf.apply(readFileSync(new URL(`../../../examples/enos/${name}/main.tf`, import.meta.url), "utf8"));
    expect(await tf.outputs()).toMatchObject(outputs);
  });
});
