// The provider under the real CLIs, against the simulator.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { assertNoSecrets, secretMarker, storedTexts } from "terrasmith/testing";
import { expect, onTestFinished, test } from "vitest";
import { describeEachCli, describeSlowWith } from "../../../test/support/tools.js";
import { existingCluster, onlyCluster, simulator } from "../../shared/ocm/test/fixtures/service.js";
import { simulate } from "../simulator/index.js";
import { terraform } from "./fixtures/setup.js";

const example = (name) => readFile(new URL(`../../../examples/ocm/${name}/main.tf`, import.meta.url), "utf8");
const prod = (more = "") => `
  resource "ocm_cluster" "prod" {
    name           = "prod"
    product        = "osd"
    cloud_provider = "aws"
    cloud_region   = "us-east-1"
    ${more}
  }`;
const ownAccount = `
  ccs_enabled           = true
  aws_account_id        = "123456789012"
  aws_access_key_id     = "AKIAEXAMPLE"
  aws_secret_access_key = "an-aws-secret"
  aws_subnet_ids        = ["subnet-1"]`;

describeEachCli("the team example", (cli) => {
  test("is built, changed in place and destroyed", async () => {
    const ocm = await simulator();
    const tf = await terraform(cli, ocm, { variables: { admin_password: "The-first-passw0rd" } });
    const hcl = await example("team-cluster");
    expect(Object.values(await tf.apply(hcl))).toEqual(Array(6).fill("create"));

    const record = onlyCluster(ocm);
    record.body.properties.foreign = "x";
    Object.assign(tf.env, { TF_VAR_release: "4.15.10", TF_VAR_admin_password: "The-second-passw0rd" });
    expect(await tf.apply(hcl.replace("accounting", "sales").replace("= 12", "= 15"))).toEqual({
      "ocm_cluster.team": "update",
      "ocm_identity_provider.local": "update",
      "ocm_machine_pool.batch": "update",
    });
    expect(record).toMatchObject({
      versionId: "openshift-v4.15.10",
      body: { properties: { department: "sales", foreign: "x" } },
    });
    expect(record.pools.get("batch").autoscaling.max_replicas).toBe(15);

    await tf.destroy();
    expect([ocm.clusters.size, tf.warnings]).toEqual([0, []]);
  });
});

describeSlowWith(["terraform"], "under Terraform", (cli) => {
  test("empty zones, and a version that upgrades made elsewhere have passed, plan no change", async () => {
    const ocm = await simulator();
    const tf = await terraform(cli, ocm);
    const at = (release) => prod(`availability_zones = []\nversion = "openshift-v${release}"`);
    await tf.apply(at("4.15.2"));
    for (const release of ["4.15.9", "4.15.10"]) {
      onlyCluster(ocm).versionId = `openshift-v${release}`;
      expect(await tf.apply(at("4.15.9"))).toEqual({});
    }
  });

  test.each([
    ["basic", { state: "ready", version: "openshift-v4.15.9" }],
    ["rosa-sts", { thumbprint: expect.stringMatching(/^[0-9a-f]{40}$/) }],
  ])("the %s example runs with what simulate() gives", async (name, outputs) => {
    const { env, variables, close } = await simulate();
    onTestFinished(close);
    const tf = await terraform(cli, undefined, { env, variables });
    await tf.apply(await example(name));
    expect(await tf.outputs()).toMatchObject(outputs);
  });

  test("an import replaces nothing, drift is undone but an upgrade is not, and a slow destroy resumes", async () => {
    const ocm = await simulator({ uninstallTime: Infinity });
    const aws = {
      account_id: "123456789012",
      access_key_id: "a",
      secret_access_key: "b",
      subnet_ids: ["subnet-1"],
    };
    const record = existingCluster(ocm, { ccs: { enabled: true }, aws });
    const tf = await terraform(cli, ocm);
    const hcl = prod(`${ownAccount}\nversion = "openshift-v4.15.9"\ntimeouts = { delete = "2s" }`);
    await tf.write(hcl);
    await tf.import("ocm_cluster.prod", record.id);
    expect(await tf.apply()).toEqual({ "ocm_cluster.prod": "update" });

    record.body.proxy = { http_proxy: "http://elsewhere" };
    record.versionId = "openshift-v4.15.10";
    expect(await tf.apply()).toEqual({ "ocm_cluster.prod": "update" });
    expect([record.body.proxy, record.versionId]).toEqual([undefined, "openshift-v4.15.10"]);
    await expect(tf.plan(hcl.replace("4.15.9", "4.15.2"))).rejects.toThrow("cannot be downgraded");

    await tf.write(hcl);
    await expect(tf.destroy()).rejects.toThrow("Timed out after 2s");
    expect(await tf.state("ocm_cluster.prod")).toMatchObject({ id: record.id });
    await tf.write(hcl.replace('"2s"', '"10m"'));
    await tf.run(["apply", "-auto-approve"]);
    ocm.faults.inject({ kind: "none", match: /DELETE/, onHit: () => ocm.clusters.clear() });
    expect(await tf.destroy()).toEqual({ "ocm_cluster.prod": "delete" });
  });

  test("-replace, replace_triggered_by and a taint leave a protected cluster its pools", async () => {
    const ocm = await simulator();
    const tf = await terraform(cli, ocm);
    const hcl = (round) => `
      resource "terraform_data" "round" { input = ${round} }
      ${prod("delete_protection = true\nlifecycle { replace_triggered_by = [terraform_data.round] }")}
      resource "ocm_machine_pool" "web" {
        cluster      = ocm_cluster.prod.id
        name         = "web"
        machine_type = "r5.xlarge"
        replicas     = 2
      }`;
    async function expectRefusal(...flags) {
      for (const refresh of ["-refresh=true", "-refresh=false"]) {
        const { stderr } = await tf.run(["apply", "-auto-approve", "-no-color", refresh, ...flags]);
        expect(stderr).toMatch(/which\s+is\s+protected/);
      }
    }
    await tf.apply(hcl(1));
    await expectRefusal("-replace=ocm_cluster.prod");
    await tf.write(hcl(2));
    await expectRefusal();
    await tf.write(hcl(1));
    await tf.run(["taint", "ocm_cluster.prod"]);
    await expectRefusal();
    expect(ocm.sent().filter((request) => request.startsWith("DELETE"))).toEqual([]);
  });

  test("tokens that end several times during ten waits are renewed once each time", async () => {
    const ocm = await simulator({ installTime: Infinity });
    const tf = await terraform(cli, ocm, { env: { OCM_URL: ocm.url, OCM_TOKEN: ocm.sso.refreshToken() } });
    await tf.write(`provider "ocm" { token_url = "${ocm.tokenUrl}" }
      ${prod("count = 10").replace('= "prod"', '= "prod-${count.index}"')}`);

    // A token ends once all ten have polled with it. The fourth sees the installs finish.
    function onHit() {
      const token = `Bearer ${ocm.sso.issued.at(-1)}`;
      const polls = ocm.requests.filter(
        ({ method, headers }) => method === "GET" && headers.authorization === token,
      );
      if (ocm.sso.grants.length === 4) ocm.settings.installTime = 0;
      else if (new Set(polls.map(({ path }) => path)).size === 10) ocm.sso.revoke();
    }
    ocm.faults.inject({ kind: "none", lasting: true, onHit });
    const { code, stdout, stderr } = await tf.run(["apply", "-auto-approve", "-no-color"]);
    expect([code, stderr, ocm.sso.grants.length]).toEqual([0, "", 4]);
    expect(stdout).toContain("10 added");
  });

  test("query lists clusters, and writes a configuration that imports them unchanged", async () => {
    const ocm = await simulator();
    for (const name of ["shop", "billing"]) existingCluster(ocm, { name });
    const tf = await terraform(cli, ocm);
    await tf.write('provider "ocm" {}');
    await writeFile(join(tf.dir, "all.tfquery.hcl"), 'list "ocm_cluster" "all" {\n provider = ocm\n}');
    const { stdout } = await tf.run(["query", "-no-color", "-generate-config-out=found.tf"]);
    expect(stdout).toMatch(/shop.*billing/s);
    expect(Object.values(await tf.plan())).toEqual(["import", "import"]);
  });

  test("no secret is logged or shown, and write-only keys are not stored", async () => {
    const ocm = await simulator();
    const names = ["client", "key_id", "key", "proxy", "htpasswd", "ldap", "openid"];
    const secrets = Object.fromEntries(names.map((name) => [name, secretMarker(`Secret-${name}`)]));
    ocm.sso.clients.set("robot", secrets.client);
    const env = { OCM_URL: ocm.url, TF_LOG: "trace" };
    const tf = await terraform(cli, ocm, { env, variables: { ...secrets, token_url: ocm.tokenUrl } });
    await tf.write(await readFile(new URL("fixtures/secrets.tf", import.meta.url), "utf8"));

    // The service fails the install, and quotes what it was given.
    ocm.settings.installError = `Refused: ${secrets.key_id} ${btoa(secrets.key)} ${encodeURIComponent(secrets.client)}`;
    const failed = await tf.run(["apply", "-auto-approve", "-no-color"]);
    ocm.settings.installError = undefined;
    const planned = await tf.run(["plan", "-out=saved.tfplan", "-no-color"]);
    const applied = await tf.run(["apply", "-no-color", "saved.tfplan"]);
    expect([failed.code, planned.code, applied.code]).toEqual([1, 0, 0]);
    expect(failed.stderr).toContain("Refused:");

    const output = [failed, planned, applied].map(({ stdout, stderr }) => stdout + stderr).join();
    assertNoSecrets([...Object.values(secrets), ...ocm.sso.issued], { logs: tf.logs, output });
    assertNoSecrets([secrets.key_id, secrets.key, secrets.client], storedTexts(tf.dir));
  });
});
