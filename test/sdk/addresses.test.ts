import { existsSync } from "node:fs";
import { join } from "node:path";
import { workspace } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import { describeEachCli } from "../support/tools.js";

const entry = new URL("fixtures/legacy.ts", import.meta.url);
const marker = (name: string, body = "") =>
  `resource "legacy_marker" "${name}" {\n path = "made"\n${body}\n}\n`;

describeEachCli("an object", (cli) => {
  async function start(providers: Record<string, URL> = { legacy: entry }) {
    const tf = await workspace({ cli, providers });
    onTestFinished(() => tf.close());
    return { tf, exists: () => existsSync(join(tf.dir, "made")) };
  }

  it("outlives a rename and create_before_destroy, and the plan warns of the rename", async () => {
    const { tf, exists } = await start();
    await tf.apply(marker("a"));
    expect(await tf.apply(marker("b"))).toEqual({ "legacy_marker.a": "delete", "legacy_marker.b": "create" });
    expect(tf.warnings.join()).toMatch(/another address also manages.*`moved` block/s);
    await tf.write(marker("b", "lifecycle { create_before_destroy = true }"));
    const { stdout } = await tf.run(["apply", "-auto-approve", "-no-color", "-replace=legacy_marker.b"]);
    expect(stdout).toContain("legacy_marker left the state, but its object was kept");
    expect(stdout).not.toContain("another address");
    expect(exists()).toBe(true);
    await tf.destroy();
    expect(exists()).toBe(false);
  });

  it("moves, with its private state, to the type of the same name in another provider", {
    tags: ["slow"],
  }, async () => {
    const { tf, exists } = await start({ "example.com/one/legacy": entry, "example.com/two/legacy": entry });
    const required = `terraform {
      required_providers {
        legacy = { source = "example.com/one/legacy" }
        other  = { source = "example.com/two/legacy" }
      }
    }\n`;
    await tf.apply(required + marker("a"));
    const moved = "moved {\n from = legacy_marker.a\n to = legacy_marker.b\n}";
    const changes = await tf.apply(required + marker("b", "provider = other") + moved);
    expect(Object.values(changes).filter((action) => action !== "move")).toEqual([]);
    expect([await tf.state("legacy_marker.b"), exists()]).toMatchObject([{ path: "made" }, true]);
    expect(tf.warnings).toEqual([]);
  });

  it("takes its timeouts as a block", { tags: ["slow"] }, async () => {
    const { tf } = await start();
    await expect(tf.apply(marker("a", 'slow = true\n timeouts { create = "50ms" }'))).rejects.toThrow(
      /Timed out after 50ms during create.*set create in the timeouts block/s,
    );
    await tf.apply(marker("a"));
    expect(await tf.apply(marker("a", 'timeouts { delete = "2h" }'))).toEqual({
      "legacy_marker.a": "update",
    });
  });
});
