// The provider under the real CLIs, against the simulator.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { assertNoSecrets, secretMarker, storedTexts } from "terrasmith/testing";
import { expect, onTestFinished, test } from "vitest";
import { describeEachCli, describeSlowWith } from "../../../test/support/tools.js";
import { itemsOf } from "../../shared/ocm/simulator/collections.js";
import { onlyCluster, simulator } from "../../shared/ocm/test/fixtures/service.js";
import { simulate } from "../simulator/index.js";
import { classicKind, hostedKind, running } from "./fixtures/clusters.js";
import { entry, terraform } from "./fixtures/setup.js";

const example = (name) => readFile(new URL(`../../../examples/${name}/main.tf`, import.meta.url), "utf8");

async function start(cli, options = {}) {
  const ocm = await simulator();
  const tf = await terraform(cli, ocm, options);
  tf.env.RHCS_TRUSTED_CAS = ocm.ca;
  return { ocm, tf };
}

/** The basic example, with more in its cluster. */
const shop = async (more) => (await example("rhcs/basic")).replace("wait_for_create_complete", `${more}\n$&`);

describeEachCli("the hosted example", (cli) => {
  test("is built, upgraded with its pools and destroyed", async () => {
    const { ocm, tf } = await start(cli, { variables: { admin_password: "The-first-passw0rd" } });
    expect(Object.values(await tf.apply(await example("rhcs/hosted-cluster")))).toEqual(
      Array(9).fill("create"),
    );

    tf.env.TF_VAR_release = "4.15.10";
    expect(await tf.apply()).toEqual({
      "rhcs_cluster_rosa_hcp.shop": "update",
      "rhcs_hcp_machine_pool.workers": "update",
      "rhcs_hcp_machine_pool.batch": "update",
    });
    const record = onlyCluster(ocm);
    expect(record.versionId).toBe("openshift-v4.15.10");
    expect([...itemsOf(record, "node_pools").values()]).toMatchObject(
      Array(2).fill({ version: { id: "openshift-v4.15.10" } }),
    );

    await tf.destroy();
    expect([ocm.clusters.size, itemsOf(ocm, "oidc_configs").size]).toEqual([0, 0]);
  });
});

describeSlowWith(["terraform"], "under Terraform", (cli) => {
  test("the basic example runs with what simulate() gives", async () => {
    const { env, variables, close } = await simulate();
    onTestFinished(close);
    const { tf } = await start(cli, { env, variables });
    Object.assign(tf.env, env);
    await tf.apply(await example("rhcs/basic"));
    expect([await tf.outputs(), tf.warnings]).toMatchObject([{ state: "ready" }, []]);
  });

  test("only a taint rebuilds a cluster with a new fixed value, and never a protected one", async () => {
    const { ocm, tf } = await start(cli);
    await tf.apply(await shop("delete_protection = true"));
    const { id } = onlyCluster(ocm);
    const errorOf = async (...args) => (await tf.run([...args, "-auto-approve", "-no-color"])).stderr;
    expect(await errorOf("apply", "-replace=rhcs_cluster_rosa_hcp.shop")).toMatch(/which\s+is\s+protected/);
    expect(await errorOf("destroy")).toMatch(/which\s+is\s+protected/);
    await tf.apply(await shop("delete_protection = false"));

    await expect(tf.plan(await shop("fips = true"))).rejects.toThrow("fips cannot be changed");
    expect(onlyCluster(ocm).id).toBe(id);
    await tf.run(["taint", "rhcs_cluster_rosa_hcp.shop"]);
    await tf.apply();
    expect(onlyCluster(ocm).body.fips).toBe(true);

    await tf.write(await shop("fips = false"));
    expect(await errorOf("destroy", "-refresh=false")).toBe("");
    expect(ocm.clusters.size).toBe(0);
  });

  test.each([classicKind, hostedKind])(
    "query writes a configuration that imports a $kind cluster unchanged",
    async (kind) => {
      const proxy = { http_proxy: "http://proxy", additional_trust_bundle: "PEM" };
      const { ocm } = await running(kind, { aws_subnet_ids: ["subnet-1"], proxy, fips: true });
      const tf = await terraform(cli, ocm);
      await tf.write('provider "rhcs" {}');
      await writeFile(
        join(tf.dir, "all.tfquery.hcl"),
        `list "${kind.type.name}" "all" {\n provider = rhcs\n}`,
      );
      expect((await tf.run(["query", "-no-color", "-generate-config-out=found.tf"])).stdout).toContain(
        "prod",
      );
      expect(Object.values(await tf.plan())).toEqual(["import"]);
    },
  );

  test("a moved block takes a cluster from ocm, which stays as it is", async () => {
    const providers = { rhcs: entry, ocm: new URL("../../ocm/index.ts", import.meta.url) };
    const { ocm, tf } = await start(cli, { providers });
    Object.assign(tf.env, {
      OCM_URL: ocm.url,
      OCM_TOKEN: ocm.sso.accessToken(),
      TF_VAR_ocm_trusted_cas: ocm.ca,
    });
    await tf.apply(await example("ocm/rosa-sts"));
    const { sts, ...before } = await tf.state("ocm_cluster_rosa_classic.shop");
    ocm.sent();
    const changes = await tf.apply(`
      moved {
        from = ocm_cluster_rosa_classic.shop
        to   = rhcs_cluster_rosa_classic.shop
      }
      resource "rhcs_cluster_rosa_classic" "shop" {
        name           = "shop"
        cloud_region   = "us-east-2"
        aws_account_id = "123456789012"
        replicas       = 2
        properties     = ${JSON.stringify(before.properties)}
        sts = {
          role_arn             = "${sts.role_arn}"
          support_role_arn     = "${sts.support_role_arn}"
          instance_iam_roles   = ${JSON.stringify(sts.instance_iam_roles)}
          operator_role_prefix = "shop"
        }
      }`);
    expect(changes).toEqual({ "rhcs_cluster_rosa_classic.shop": "update" });
    expect(await tf.state("rhcs_cluster_rosa_classic.shop")).toMatchObject({
      id: before.id,
      sts: { thumbprint: sts.thumbprint },
    });
    expect(ocm.sent().filter((request) => !request.startsWith("GET"))).toEqual([]);
  });

  test("no secret is logged or shown, and a write-only password is not stored", async () => {
    const [admin, proxy, client] = ["Admin-password", "proxy", "client"].map(secretMarker);
    const { ocm, tf } = await start(cli, { variables: { admin, proxy } });
    ocm.sso.clients.set("robot", client);
    Object.assign(tf.env, {
      TF_LOG: "trace",
      RHCS_TOKEN: "",
      RHCS_CLIENT_ID: "robot",
      RHCS_CLIENT_SECRET: client,
    });
    await tf.write(`
      ${await shop('admin_credentials_wo = { password = var.admin }\nproxy = { http_proxy = "http://ann:${var.proxy}@proxy" }')}
      variable "admin" { ephemeral = true }
      variable "proxy" { sensitive = true }`);

    // The service fails the install, and quotes what it was given.
    ocm.settings.installError = `Refused: ${admin} ${btoa(client)}`;
    const failed = await tf.run(["apply", "-auto-approve", "-no-color"]);
    ocm.settings.installError = undefined;
    const planned = await tf.run(["plan", "-out=saved.tfplan", "-no-color"]);
    const applied = await tf.run(["apply", "-no-color", "saved.tfplan"]);
    expect([failed.code, planned.code, applied.code]).toEqual([1, 0, 0]);
    expect(failed.stderr).toContain("Refused:");

    const output = [failed, planned, applied].map(({ stdout, stderr }) => stdout + stderr).join();
    assertNoSecrets([admin, proxy, client, ...ocm.sso.issued], { logs: tf.logs, output });
    assertNoSecrets([admin, client], storedTexts(tf.dir));
  });
});
