// What only a real CLI shows of the types inside a cluster.
import { assertNoSecrets, secretMarker, storedTexts } from "terrasmith/testing";
import { expect, test } from "vitest";
import { describeSlowWith } from "../../../test/support/tools.js";
import { simulator } from "../../shared/ocm/test/fixtures/service.js";
import { classicCluster } from "./fixtures/parts.js";
import { entry, terraform } from "./fixtures/setup.js";

const ocmEntry = new URL("../../ocm/index.ts", import.meta.url);

describeSlowWith(["terraform"], "under Terraform", (cli) => {
  test("moved blocks take a pool, logins and a membership from ocm, and change nothing", async () => {
    const ocm = await simulator();
    const { id } = classicCluster(ocm);
    const tf = await terraform(cli, ocm, { providers: { rhcs: entry, ocm: ocmEntry } });
    Object.assign(tf.env, { OCM_URL: ocm.url, OCM_TOKEN: ocm.sso.accessToken() });
    const user = '{ username = "ann", password = "A-long-passw0rd" }';
    const openid = `openid = { issuer = "https://login", client_id = "a", client_secret = "a-secret", claims = { email = ["email"] } }`;
    const objects = (effect, htpasswd) => ({
      "machine_pool.web": `name = "web"\nmachine_type = "r5.xlarge"\nreplicas = 2\ntaints = [{ key = "a", value = "b", ${effect} = "NoSchedule" }]`,
      "identity_provider.local": `name = "local"\nhtpasswd = ${htpasswd}`,
      "identity_provider.company": `name = "company"\n${openid}`,
      "group_membership.ann": 'group = "cluster-admins"\nuser = "ann"',
    });
    const hcl = (provider, blocks) =>
      Object.entries(blocks)
        .map(
          ([address, body]) =>
            `resource "${provider}_${address.replace(".", '" "')}" {\ncluster = "${id}"\n${body}\n}\n`,
        )
        .join("");
    const before = objects("effect", user);
    await tf.apply(hcl("ocm", before));

    ocm.sent();
    const moves = Object.keys(before).map(
      (address) => `moved {\nfrom = ocm_${address}\nto = rhcs_${address}\n}\n`,
    );
    const actions = await tf.apply(
      hcl("rhcs", objects("schedule_type", `{ users = [${user}] }`)) + moves.join(""),
    );
    expect(Object.values(actions).filter((action) => action !== "move" && action !== "no-op")).toEqual([]);
    expect(ocm.sent().filter((request) => !request.startsWith("GET"))).toEqual([]);
  });

  test("a tainted pool is replaced unless it is the default one, and an unknown cluster replaces nothing", async () => {
    const ocm = await simulator();
    const { id, pools } = classicCluster(ocm);
    const tf = await terraform(cli, ocm);
    const hcl = (type, run) => `
      resource "terraform_data" "cluster" {
        input            = "${id}"
        triggers_replace = ${run}
      }
      resource "rhcs_machine_pool" "it" {
        for_each     = { worker = "m5.xlarge", web = "${type}" }
        cluster      = terraform_data.cluster.output
        name         = each.key
        machine_type = each.value
        replicas     = 2
      }`;
    await tf.apply(hcl("r5.xlarge", 1));
    expect(await tf.apply(hcl("r5.xlarge", 2))).toMatchObject({ 'rhcs_machine_pool.it["web"]': "update" });

    await expect(tf.plan(hcl("r5.2xlarge", 2))).rejects.toThrow("terraform taint");
    await tf.run(["taint", 'rhcs_machine_pool.it["web"]']);
    await expect(tf.plan(hcl("r5.huge", 2))).rejects.toThrow('does not offer "r5.huge"');
    await tf.apply(hcl("r5.2xlarge", 2));
    expect(pools.get("web").instance_type).toBe("r5.2xlarge");
    await tf.run(["taint", 'rhcs_machine_pool.it["worker"]']);
    await expect(tf.plan()).rejects.toThrow("cannot make it again");
  });

  test("no secret of a login is in a trace, and no write-only one in a plan or state", async () => {
    const ocm = await simulator();
    const { id } = classicCluster(ocm);
    const [plain, hidden] = ["plain", "hidden"].map((name) => `Aa1-${secretMarker(name)}`);
    const tf = await terraform(cli, ocm, { variables: { plain, hidden } });
    tf.env.TF_LOG = "trace";
    await tf.write(`
      variable "plain" { sensitive = true }
      variable "hidden" { ephemeral = true }
      resource "rhcs_identity_provider" "local" {
        cluster  = "${id}"
        name     = "local"
        htpasswd = { users = [{ username = "ann", password = var.plain }, { username = "bob", password_wo = var.hidden }] }
      }
      resource "rhcs_identity_provider" "github" {
        cluster = "${id}"
        name    = "github"
        github  = { client_id = "a", client_secret_wo = var.hidden, organizations = ["example"] }
      }`);
    const runs = [await tf.run(["plan", "-out=saved.tfplan"]), await tf.run(["apply", "saved.tfplan"])];
    expect(runs.map(({ code }) => code)).toEqual([0, 0]);
    assertNoSecrets([plain, hidden], { output: runs.flatMap(({ stdout, stderr }) => [stdout, stderr]) });
    assertNoSecrets([hidden], await storedTexts(tf.dir));
  });
});
