// The guide's files make a project, whose own test script is run.
import { expect, it } from "vitest";
import { succeed } from "../../src/cli/fixtures/run.js";
import { describeWith } from "../support/tools.js";
import { projectOfPages } from "./project.js";

describeWith(["terraform"], "the guide", (cli) => {
  it("compiles, and passes its own tests, with only what a new project has", async () => {
    const cwd = await projectOfPages("docs/writing-a-provider.md");
    const env = { TF: cli, npm_config_update_notifier: "false" };
    expect(await succeed("npm", ["test"], { cwd, env })).toMatch(/pass 2\n/);
  });
});
