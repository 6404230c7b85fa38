import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { goProviderMirror } from "../../../../test/support/programs.js";
import { describeEachCli, describeWith } from "../../../../test/support/tools.js";
import { origin, ours, project, requiring, stateOf } from "./fixtures/project.js";

const base = { "main.tf": `${requiring(origin)}resource "null_resource" "a" {}` };

async function refusal(tf, args = [], env = {}): Promise<string> {
  const before = tf.snapshot();
  const { code, stderr } = await tf.migrate(["--apply", ...args], env);
  expect(code).toBe(1);
  expect(tf.snapshot()).toEqual(before);
  expect(existsSync(join(tf.cwd, ".terraform"))).toBe(false);
  expect(readdirSync(tf.temporary)).toEqual([]);
  return stderr;
}

describeEachCli("migrate changes nothing, and names", (cli) => {
  it("what any workspace's plan would replace or destroy", async () => {
    const changed = { instances: [{ schema_version: 0, attributes: { id: "1", triggers: { a: "b" } } }] };
    const tf = await project(cli, {
      ...base,
      "terraform.tfstate": stateOf(origin, {}),
      "terraform.tfstate.d/prod/terraform.tfstate": stateOf(origin, changed, { name: "stray" }),
    });
    const message = await refusal(tf);
    expect(message).toContain("null_resource.a would be replaced (workspace prod)");
    expect(message).toContain("null_resource.stray would be destroyed (workspace prod)");
    expect(message).not.toContain("workspace default");
  });

  it("what the new provider cannot find", async () => {
    const tf = await project(cli, { ...base, "terraform.tfstate": stateOf(origin, {}) });
    expect(await refusal(tf, [], { NULL_READ: "gone" })).toContain("null_resource.a was not found");
  });
});

describeWith(["terraform"], "migrate changes nothing, and names", (cli) => {
  it("the types that the new provider lacks", async () => {
    const lacking = [{ type: "null_other", module: "module.m" }, { mode: "data" }];
    const tf = await project(cli, { ...base, "terraform.tfstate": stateOf(origin, {}, ...lacking) });
    const message = await refusal(tf);
    expect(message).toContain("  module.m.null_other.a (workspace default)");
    expect(message).toContain("  data.null_resource.a (workspace default)");
    expect(message).not.toContain("  null_resource.a");
  });

  it("a type that it lacks, in a folder with no state yet", async () => {
    const tf = await project(cli, { "main.tf": `${requiring(origin)}resource "null_other" "a" {}` });
    expect(await refusal(tf)).toContain('"null_other"');
  });

  it("a state that TF_CLI_ARGS_init would have copied to the backend", async () => {
    const tf = await project(cli, {
      "main.tf": `${requiring(origin, 'backend "local" { path = "../live.tfstate" }')}resource "null_resource" "a" {}`,
      "terraform.tfstate": stateOf(origin, {}, { name: "old" }),
      "../live.tfstate": stateOf(origin, {}),
    });
    expect(await refusal(tf, [], { TF_CLI_ARGS_init: "-force-copy" })).toContain("Cannot open the backend");
  });

  it("a module that would still require the origin", async () => {
    const tf = await project(cli, {
      "main.tf": 'module "m" { source = "./m" }',
      // Terraform does not read the first.
      "m/versions.tofu": requiring(origin),
      "m/main.tf": 'resource "null_resource" "a" {}',
      "terraform.tfstate": stateOf(origin, { module: "module.m" }),
    });
    cpSync(goProviderMirror, tf.mirror, { recursive: true });
    expect(await refusal(tf)).toContain(`would still require ${origin}`);
  });

  it("the addresses in use, when --from is none of them", async () => {
    const tf = await project(cli, { ...base, "terraform.tfstate": stateOf(origin, {}) });
    expect(await refusal(tf, ["--from", "someone/null"])).toContain(`It uses:\n\n  ${origin}\n`);
  });

  it("a state that holds both providers", async () => {
    const moved = { name: "b", provider: `provider["${ours}"]` };
    const tf = await project(cli, { ...base, "terraform.tfstate": stateOf(origin, {}, moved) });
    expect(await refusal(tf)).toContain(`names ${origin} and ${ours}`);
  });
});
