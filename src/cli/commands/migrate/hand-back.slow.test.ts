import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { describeEachCli } from "../../../../test/support/tools.js";
import { folderWith } from "../../../bundle/fixtures/folders.js";
import { createSandbox } from "../../../distribute/sandbox.js";
import { succeed, terrasmith } from "../../fixtures/run.js";
import { startSimulator } from "../../support/bundled.js";

const cluster = (name: string, zones = "") => `resource "ocm_cluster" "${name}" {
  name           = "${name}"
  product        = "osd"
  cloud_provider = "aws"
  cloud_region   = "us-east-1"
  ${zones && `availability_zones = ${zones}`}
}
`;

describeEachCli("migrate --undo", (cli) => {
  it("leaves the origin of ocm only the zones that are configured", async () => {
    const cwd = await folderWith({
      "versions.tf": 'terraform {\n required_providers {\n ocm = { source = "openshift-online/ocm" }\n}\n}',
    });
    const service = await startSimulator("ocm");
    onTestFinished(service.close);
    const sandbox = await createSandbox(await folderWith());
    const options = { cwd, env: { ...sandbox.env, ...service.env } };
    const zones = () =>
      JSON.parse(readFileSync(join(cwd, "terraform.tfstate"), "utf8")).resources.map(
        ({ instances }) => instances[0].attributes.availability_zones,
      );
    await terrasmith(["install", "ocm", "--dir", sandbox.mirror]);
    await terrasmith(["migrate", "--apply", "--cli", cli], options);
    const clusters = [
      cluster("a", '["us-east-1a"]'),
      cluster("b", "var.zones"),
      cluster("c"),
      'variable "zones" { default = null }',
    ];
    writeFileSync(join(cwd, "main.tf"), clusters.join(""));
    await succeed(cli, ["apply", "-auto-approve"], options);
    expect(zones()).toEqual(Array(3).fill(["us-east-1a"]));

    expect(await terrasmith(["migrate", "--undo", "--cli", cli], options)).toMatchObject({
      code: 0,
      stderr: "",
    });
    expect(zones()).toEqual([["us-east-1a"], null, null]);
  });
});
