import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { describeEachCli } from "../support/tools.js";
import { acmeWorkspace, poolWith } from "./fixtures/acme-workspace.js";

describeEachCli("a resource", (cli) => {
  it("is created, updated, repaired, replaced and destroyed", async () => {
    const { tf, cloud } = await acmeWorkspace(cli);
    expect(await tf.apply(poolWith())).toEqual({ "acme_pool.a": "create" });
    expect(await tf.state("acme_pool.a")).toMatchObject({ id: "p1", replicas: 2, labels: null, zone: "a" });

    cloud.change(({ pools }) => Object.assign(pools.p1, { replicas: 9 }));
    expect(
      await tf.apply(
        `${poolWith('labels = { "__proto__" = "x" }\nlifecycle { ignore_changes = [status] }')}`,
      ),
    ).toEqual({ "acme_pool.a": "update" });
    expect(cloud.look().pools.p1.replicas).toBe(2);
    expect(Object.keys(cloud.look().pools.p1.labels)).toEqual(["__proto__"]);

    expect(await tf.apply(poolWith('zone = "b"'))).toEqual({ "acme_pool.a": "replace" });
    expect(await tf.destroy()).toEqual({ "acme_pool.a": "delete" });
    expect(cloud.look().pools).toEqual({});
    expect(cloud.look().calls).toEqual([
      "add",
      "patch",
      'private {"as":"p1"}',
      "remove",
      "add",
      'private {"as":"p5"}',
      "remove",
    ]);
    expect(tf.warnings.join()).toContain("Pool p5 will lose its machines.");
  });

  it("is imported, and filling in what cannot be read calls no handler", { tags: ["slow"] }, async () => {
    const { tf, cloud } = await acmeWorkspace(cli);
    await cloud.addPool({ cluster: "c1", replicas: 2 });
    await tf.write(poolWith('password = "hunter2"\nnote = "mine"\nlabels = {}'));
    await expect(tf.import("acme_pool.a", "p1")).rejects.toThrow('has the form "cluster,id"');
    await tf.import("acme_pool.a", "c1,p1");
    expect(await tf.apply()).toEqual({ "acme_pool.a": "update" });
    expect(cloud.look().calls).toEqual(["add"]);
    expect(tf.warnings.join()).toMatch(/note is deprecated.*Use labels/s);
    expect(await tf.plan(poolWith('password = "other-one"'))).toEqual({ "acme_pool.a": "replace" });
  });

  it("is kept when create fails while waiting, and untaint saves it", { tags: ["slow"] }, async () => {
    const { tf, cloud } = await acmeWorkspace(cli);
    cloud.change((world) => Object.assign(world, { newStatus: "booting" }));
    await expect(tf.apply(poolWith('timeouts = { create = "1s" }'))).rejects.toThrow(
      /Timed out after 1s while waiting for pool p1 to be ready.*It is booting.*terraform untaint/s,
    );
    cloud.change(({ pools }) => Object.assign(pools.p1, { status: "ready" }));
    expect((await tf.run(["untaint", "acme_pool.a"])).code).toBe(0);
    expect(await tf.plan()).toEqual({});
  });

  it("is kept when Ctrl-C ends its create", async () => {
    const { tf, cloud } = await acmeWorkspace(cli);
    cloud.change((world) => Object.assign(world, { newStatus: "booting" }));
    await tf.write(poolWith());
    const apply = await tf.start(["apply", "-auto-approve", "-no-color"]);
    await vi.waitFor(() => expect(tf.logs).toContain("Waiting for pool p1"), { timeout: 120_000 });
    apply.interrupt();
    expect((await apply.result).stderr).toContain("Interrupted while waiting for pool p1");
    expect(await tf.state("acme_pool.a")).toMatchObject({ id: "p1", cluster: "c1" });
  });

  it("opens state and identity of older versions, step by step", { tags: ["slow"] }, async () => {
    const { tf } = await acmeWorkspace(cli);
    await tf.apply(poolWith("replicas = 7"));
    const file = join(tf.dir, "terraform.tfstate");
    const state = JSON.parse(readFileSync(file, "utf8"));
    const [instance] = state.resources[0].instances;
    instance.schema_version = 0;
    instance.attributes = { id: "p1", cluster: "c1", size: "7", zone: "a", status: "ready", dropped: true };
    if (instance.identity) {
      Object.assign(instance, { identity_schema_version: 0, identity: { cluster: "c1", pool_id: "p1" } });
    }
    writeFileSync(file, JSON.stringify(state));
    expect((await tf.run(["plan", "-refresh=false", "-detailed-exitcode"])).code).toBe(0);
  });

  it("plans while the provider's configuration is unknown, and fails only what needs it", {
    tags: ["slow"],
  }, async () => {
    const { tf, file } = await acmeWorkspace(cli);
    const config = (trigger: number) => `
      resource "terraform_data" "file" {
        input = ${JSON.stringify(file)}
        triggers_replace = ${trigger}
      }
      provider "acme" { file = terraform_data.file.output }
      ${poolWith()}`;
    expect(await tf.apply(config(1))).toMatchObject({ "acme_pool.a": "create" });
    await expect(tf.plan(config(2))).rejects.toThrow(
      "acme_pool needs provider acme, whose file will be known only after apply",
    );
  });

  it("names bad input, and keeps secrets out of the log", async () => {
    const { tf } = await acmeWorkspace(cli);
    const bad = `${poolWith('replicas = -1\nstatus = "x"\nlabels = { a = null }', "null")}\ndata "acme_census" "a" {}`;
    const { stderr } = await tf.write(bad).then(() => tf.run(["validate", "-no-color"]));
    for (const text of [
      "replicas must be at least 0",
      "status is set by the provider",
      "labels.a must have a value",
      "cluster must have a value",
      "exactly one of cluster and zone must be set",
    ]) {
      expect(stderr).toContain(text);
    }
    await tf.apply(poolWith('password = "hunter2-marker"'));
    expect(tf.logs).toContain("Made p1 with (sensitive value)");
    expect(tf.logs).toContain("A stray line before the handshake");
    expect(tf.logs).not.toContain("hunter2-marker");
    tf.env.ACME_FILE = undefined;
    await expect(tf.plan()).rejects.toThrow(
      "file is missing. Set it in the provider block, or set ACME_FILE.",
    );
  });
});
