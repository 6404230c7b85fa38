import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { workspace } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import { describeEachCli } from "../../../test/support/tools.js";
import { folderWith } from "../../bundle/fixtures/folders.js";

const providers = { disk: new URL("../../testing/driver/fixtures/provider.ts", import.meta.url) };
const file = (label: string, text: string, more = "") =>
  `resource "disk_file" "${label}" {\n name = "${label}"\n text = "${text}"\n ${more}\n}\n`;
const apply = ["apply", "-auto-approve", "-no-color"];

describeEachCli("a provider that is set for a stand-in", (cli) => {
  async function open() {
    const tf = await workspace({ cli, providers });
    onTestFinished(tf.close);
    const stored = () => JSON.parse(readFileSync(join(tf.dir, "terraform.tfstate"), "utf8")).resources;
    async function expectRefusal(args: string[], message: string) {
      const before = stored();
      expect(await tf.run(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
      expect(stored()).toEqual(before);
    }
    return { tf, stored, expectRefusal };
  }

  it("leaves a real object alone", async () => {
    const { tf, expectRefusal } = await open();
    await tf.apply(file("a", "one"));
    await tf.write(file("a", "two"));
    await tf.run(["plan", "-out=update"]);

    tf.env.TERRASMITH_STAND_IN_DISK = await folderWith();
    const refused = (...args: string[]) => expectRefusal([...apply, ...args], "this stand-in did not make");
    await refused("update");
    await refused("-refresh-only");
    await refused("-refresh=false");
    await tf.write(file("b", "one"));
    await refused("-refresh=false");

    await tf.write(file("a", "two", "lifecycle { create_before_destroy = true }"));
    await tf.run(["taint", "disk_file.a"]);
    await refused("-refresh=false");
    await refused("-refresh=false", "-destroy");
    expect(readFileSync(join(tf.dir, "a"), "utf8")).toBe("one");
  });

  it("does not carry out a saved destroy of a real object", async () => {
    const { tf, expectRefusal } = await open();
    await tf.apply(file("a", "one"));
    await tf.run(["plan", "-destroy", "-out=destroy"]);
    tf.env.TERRASMITH_STAND_IN_DISK = await folderWith();
    await expectRefusal([...apply, "destroy"], "this stand-in did not make");
  });

  it("imports, updates, replaces and destroys its own, and keeps them from any other service", async () => {
    const { tf, stored, expectRefusal } = await open();
    const folder = await folderWith();
    tf.env.TERRASMITH_STAND_IN_DISK = folder;
    writeFileSync(join(tf.dir, "b"), "one");
    await tf.apply(`${file("a", "one")}${file("b", "one")}import {\n to = disk_file.b\n id = "b"\n}`);
    await tf.run(["taint", "disk_file.a"]);
    await tf.write(file("a", "é") + file("b", "two"));
    expect(await tf.run([...apply, "-refresh=false"])).toMatchObject({ code: 0 });
    await tf.write(file("a", "é"));
    expect(await tf.run([...apply, "-replace=disk_file.a"])).toMatchObject({ code: 0 });
    expect(existsSync(join(tf.dir, "b"))).toBe(false);

    tf.env.TERRASMITH_STAND_IN_DISK = await folderWith();
    await expectRefusal(apply, "An earlier stand-in made it");
    tf.env.TERRASMITH_STAND_IN_DISK = undefined;
    await expectRefusal(apply, "A stand-in made this disk_file");
    await expectRefusal([...apply, "-destroy", "-refresh=false"], "A stand-in made this disk_file");

    tf.env.TERRASMITH_STAND_IN_DISK = "off";
    await tf.run(apply);
    expect(stored()[0].instances[0].private).toBeUndefined();
  });

  it("lets a test override a resource, and ignores another provider's stand-in", async () => {
    const { tf, stored } = await open();
    tf.env.TERRASMITH_STAND_IN_OTHER = await folderWith();
    await tf.apply(file("a", "one"));
    expect(stored()[0].instances[0].private).toBeUndefined();

    const folder = await folderWith();
    tf.env.TERRASMITH_STAND_IN_DISK = folder;
    const test = 'override_resource { target = disk_file.a }\nrun "first" {}\nrun "second" {}';
    writeFileSync(join(tf.dir, "main.tftest.hcl"), test);
    expect(await tf.run(["test", "-no-color"])).toMatchObject({ code: 0, stderr: "" });

    rmSync(join(tf.dir, "terraform.tfstate"));
    rmSync(folder, { recursive: true });
    await expect(tf.plan()).rejects.toThrow("The stand-in has stopped");
  });
});
