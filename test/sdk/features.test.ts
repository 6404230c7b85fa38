import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, it } from "vitest";
import { describeEachCli, describeSlowWith, describeWith } from "../support/tools.js";
import { acmeWorkspace, poolWith } from "./fixtures/acme-workspace.js";

const leased = `ephemeral "acme_lease" "a" {}\n${poolWith("password_wo = ephemeral.acme_lease.a.secret")}`;

describeEachCli("features that both CLIs have", (cli) => {
  it("calls variadic functions, and blames the right argument", async () => {
    const { tf } = await acmeWorkspace(cli);
    await tf.apply('output "a" { value = provider::acme::join(null, "one", "two") }');
    expect(await tf.outputs()).toEqual({ a: { text: "one two", count: 2 } });

    await tf.write(
      'output "a" { value = provider::acme::join("-", "one", "rude") }\noutput "b" { value = provider::acme::join("-", "") }',
    );
    const { diagnostics } = JSON.parse((await tf.run(["validate", "-json"])).stdout);
    const blamed = diagnostics.map(({ detail, snippet }) => [
      detail,
      snippet.code.slice(snippet.highlight_start_offset, snippet.highlight_end_offset),
    ]);
    expect(blamed).toContainEqual([
      expect.stringContaining("That word is not allowed."),
      expect.stringContaining("rude"),
    ]);
    expect(blamed).toContainEqual([
      expect.stringContaining("words[0] must not be empty."),
      expect.any(String),
    ]);
  });

  it("passes an ephemeral value to a write-only attribute, and stores neither", async () => {
    const { tf, cloud } = await acmeWorkspace(cli);
    await tf.write(leased);
    expect((await tf.run(["plan", "-out=saved"])).code).toBe(0);
    const plan = Object.values(unzipSync(readFileSync(join(tf.dir, "saved")))).map((file) =>
      Buffer.from(file),
    );
    await tf.apply();
    expect(cloud.look().calls).toEqual(
      expect.arrayContaining(["open", "renew reader", "close reader", "password leased-reader-secret"]),
    );
    const states = readdirSync(tf.dir)
      .filter((name) => name.includes("tfstate"))
      .map((name) => readFileSync(join(tf.dir, name)));
    expect([...plan, ...states, tf.logs].join()).not.toContain("leased-reader-secret");
    expect(await tf.plan(leased.replace("{}", '{ role = "writer" }'))).toEqual({});
  });

  it("moves an object from a type of another provider, and reads data sources", {
    tags: ["slow"],
  }, async () => {
    const { tf, cloud } = await acmeWorkspace(cli);
    await cloud.addPool({ cluster: "c1", replicas: 2 });
    await tf.apply('resource "terraform_data" "old" { input = "c1/p1" }');
    await tf.apply(
      `${poolWith()}moved {\nfrom = terraform_data.old\nto = acme_pool.a\n}\ndata "acme_census" "a" { zone = "a" }`,
    );
    expect(await tf.state("acme_pool.a")).toMatchObject({ id: "p1", status: "ready" });
    expect(await tf.state("data.acme_census.a")).toEqual({ cluster: null, zone: "a", ids: ["p1"] });
    expect(cloud.look().calls).toEqual(["add"]);
  });

  it("refuses a destroy at plan, and says what to do where it cannot defer", { tags: ["slow"] }, async () => {
    const { tf } = await acmeWorkspace(cli);
    await tf.apply(poolWith('labels = { protected = "yes" }'));
    await expect(tf.plan('data "acme_census" "a" { cluster = "later" }')).rejects.toThrow(
      /^(?=.*The pool is protected)(?=.*The cluster does not exist yet.*-target)/s,
    );
  });
});

describeWith(["terraform"], "features that only Terraform has", (cli) => {
  it("lists objects, and imports them by identity with generated configuration", {
    tags: ["slow"],
  }, async () => {
    const { tf, cloud } = await acmeWorkspace(cli);
    for (const cluster of ["c1", "c2", "c1", "c1"]) await cloud.addPool({ cluster, replicas: 3 });
    await tf.write("");
    writeFileSync(
      join(tf.dir, "find.tfquery.hcl"),
      'list "acme_pool" "all" {\nprovider = acme\nlimit = 2\nconfig {\ncluster = "c1"\n}\n}',
    );
    const { stdout, stderr } = await tf.run(["query", "-no-color", "-generate-config-out=found.tf"]);
    expect(stdout.match(/Pool p\d/g), stderr).toEqual(["Pool p1", "Pool p3"]);
    expect(readFileSync(join(tf.dir, "found.tf"), "utf8")).toMatch(
      /identity = \{\s+cluster = "c1"\s+id\s+= "p1"/,
    );
    expect(Object.values(await tf.apply())).toEqual(["import", "import"]);
  });

  it("plans and invokes actions, with progress", async () => {
    const { tf, cloud } = await acmeWorkspace(cli);
    const trigger =
      "lifecycle {\naction_trigger {\nevents = [after_create]\nactions = [action.acme_restart.a]\n}\n}";
    await tf.write(
      `${poolWith()}resource "terraform_data" "a" {\n${trigger}\n}\naction "acme_restart" "a" {\nconfig {\npool = acme_pool.a.id\n}\n}`,
    );
    const { stdout, stderr } = await tf.run(["apply", "-auto-approve", "-no-color"]);
    expect(stdout, stderr).toMatch(/Restart 1 of p1.*Restart 2 of p1.*Machines will restart/s);
    expect(cloud.look().calls).toContain("restart p1");

    await tf.write('action "acme_restart" "a" {\nconfig {\npool = "p1"\ntimes = 9\n}\n}');
    const failed = await tf.run(["apply", "-auto-approve", "-no-color", "-invoke=action.acme_restart.a"]);
    expect([failed.code, failed.stderr]).toEqual([1, expect.stringContaining("That is too many restarts.")]);
  });
});

describeSlowWith(["old-terraform"], "a Terraform from before write-only attributes", (cli) => {
  it("runs everything else, and says which version they need", async () => {
    const { tf } = await acmeWorkspace(cli);
    expect(await tf.apply(poolWith())).toEqual({ "acme_pool.a": "create" });
    await expect(tf.plan(poolWith('password_wo = "secret"'))).rejects.toThrow(
      "password_wo is write-only, which needs Terraform 1.11",
    );
    await expect(tf.plan(leased)).rejects.toThrow('Blocks of type "ephemeral" are not expected here');
  });
});
