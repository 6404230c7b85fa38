import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "../../../src/bundle/fixtures/folders.js";
import { succeed, terrasmith } from "../../../src/cli/fixtures/run.js";
import { createSandbox } from "../../../src/distribute/sandbox.js";
import { describeSlowWith } from "../../../test/support/tools.js";
import { folder, startStored } from "./fixtures/stored-clusters.js";

describeSlowWith(["terraform"], "terrasmith migrate", (cli) => {
  test("takes a folder of terraform-redhat/rhcs there and back, and changes no cluster", async () => {
    const service = await startStored({ name: "origin" });
    onTestFinished(service.close);
    const stored = (file) =>
      readFileSync(new URL(file, folder), "utf8").replaceAll("{{issuer}}", service.placeholders.issuer);
    const cwd = await folderWith({
      "main.tf": stored("origin.tf"),
      "terraform.tfstate": stored("origin.state.json"),
    });
    const read = (file) => readFileSync(join(cwd, file), "utf8");
    const sandbox = await createSandbox(await folderWith());
    const options = { cwd, env: { ...sandbox.env, ...service.env } };
    await terrasmith(["install", "rhcs", "--dir", sandbox.mirror]);

    expect(await terrasmith(["migrate", "--apply", "--cli", cli], options)).toMatchObject({
      code: 0,
      stderr: "",
    });
    expect(read("terraform.tfstate")).not.toContain("terraform-redhat");
    await succeed(cli, ["plan", "-detailed-exitcode"], options);

    expect(await terrasmith(["migrate", "--undo", "--cli", cli], options)).toMatchObject({
      code: 0,
      stderr: "",
    });
    expect(read("main.tf")).toBe(stored("origin.tf"));
    expect(read("terraform.tfstate")).not.toContain("localhost/terrasmith");
    expect(service.requests.filter(({ method }) => method !== "GET")).toEqual([]);
  });
});
