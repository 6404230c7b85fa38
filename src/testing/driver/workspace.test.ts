import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { describeEachCli, describeWith } from "../../../test/support/tools.js";
import { type WorkspaceOptions, workspace } from "./index.js";

const entry = new URL("fixtures/provider.ts", import.meta.url);

async function open(options: Partial<WorkspaceOptions>) {
  const tf = await workspace({ providers: { disk: entry }, ...options });
  onTestFinished(tf.close);
  return tf;
}

const file = (name: string, text: string, more = "") =>
  `resource "disk_file" "a" {\n name = "${name}"\n text = "${text}"\n ${more}\n}\n`;

describeEachCli("a workspace", (cli) => {
  it("takes a resource through its life", async () => {
    const tf = await open({ cli, variables: { word: "one" } });
    const rest = 'variable "word" {}\noutput "text" { value = disk_file.a.text }';

    expect(await tf.apply(file("a", "${var.word}", "extra = { n = [1] }") + rest)).toEqual({
      "disk_file.a": "create",
    });
    expect(await tf.state("disk_file.a")).toEqual({ name: "a", text: "one", extra: { n: [1] } });
    expect(await tf.outputs()).toEqual({ text: "one" });
    expect(tf.logs).toContain("wrote a");

    writeFileSync(join(tf.dir, "a"), "two");
    expect(await tf.refresh()).toEqual({ "disk_file.a": "update" });
    expect(await tf.state("disk_file.a")).toMatchObject({ text: "two" });
    expect(await tf.plan(file("b", "two"))).toEqual({ "disk_file.a": "replace" });

    expect(await tf.destroy()).toEqual({ "disk_file.a": "delete" });
    expect(await tf.state("disk_file.a")).toBeUndefined();
    await tf.close();
    expect(existsSync(tf.dir)).toBe(false);
  });

  it("presses Ctrl-C, and kills a provider", async () => {
    const tf = await open({ cli });
    const hang = async (name: string) => {
      await tf.write(file(name, "hang"));
      const command = await tf.start(["apply", "-auto-approve", "-no-color"]);
      await vi.waitUntil(() => existsSync(join(tf.dir, name)), 120_000);
      return command;
    };

    const killed = await hang("a");
    await killed.killProviders();
    expect(await killed.result).toMatchObject({
      code: 1,
      // Which of the two depends on whether the CLI sees the connection or the process end first.
      stderr: expect.stringMatching(/did not respond|request was cancelled/),
    });

    const interrupted = await hang("b");
    interrupted.interrupt();
    expect((await interrupted.result).code).toBe(1);
    expect(await tf.state("disk_file.a")).toMatchObject({ name: "b" });
  });
});

describeWith(["terraform"], "a workspace", (cli) => {
  it("reports errors on one line, warnings, and a plan that never settles", async () => {
    const tf = await open({ cli });
    await expect(tf.apply(file("a", "fail"))).rejects.toThrow("This line is long. ".repeat(8));

    tf.env.DISK_SUFFIX = "!";
    await expect(tf.apply(file("a", "warn"))).rejects.toThrow(/not empty[\s\S]*"warn!" -> "warn"/);
    expect(tf.warnings).toEqual([expect.stringContaining("The disk is nearly full")]);
  });

  it("imports, and hands its state to another workspace", async () => {
    const first = await open({ cli });
    await first.write(file("a", "one"));
    await expect(first.import("disk_file.a", "a")).rejects.toThrow(
      "the provider detected that no object exists with the given id. Only pre-existing objects can be imported",
    );
    writeFileSync(join(first.dir, "a"), "one");
    await first.import("disk_file.a", "a");

    const second = await open({ cli, stateFile: join(first.dir, "terraform.tfstate") });
    writeFileSync(join(second.dir, "a"), "one");
    expect(await second.plan(file("a", "one"))).toEqual({});
  });

  it("installs under any address, and initializes again for a new module", async () => {
    const tf = await open({ cli, providers: { "hashicorp/disk": entry } });
    expect(await tf.plan("")).toEqual({});
    mkdirSync(join(tf.dir, "child"));
    writeFileSync(join(tf.dir, "child/main.tf"), file("a", "one"));
    await tf.apply('module "m" { source = "./child" }');
    expect(await tf.state("module.m.disk_file.a")).toMatchObject({ text: "one" });
  });

  it("takes the CLI's path from the test's own folder", async () => {
    const tf = await open({ cli: join("..", basename(process.cwd()), relative(".", cli)) });
    expect((await tf.run(["version"])).stdout).toContain("Terraform v");
  });

  it("sees none of the user's settings, and asks no registry", async () => {
    vi.stubEnv("TF_CLI_ARGS", "-no-such-flag");
    onTestFinished(() => void vi.unstubAllEnvs());
    const tf = await open({ cli });
    expect(readdirSync(tf.env.HOME)).toEqual([]);
    await expect(tf.plan('resource "absent_thing" "a" {}')).rejects.toThrow(
      "was not found in any of the search locations",
    );
  });
});

it("names a CLI that is not installed", async () => {
  const tf = await open({ cli: "no-such-cli" });
  await expect(tf.plan("")).rejects.toThrow("Cannot run no-such-cli");
});
