import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { assertNoSecrets, secretMarker, storedTexts, workspace } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import { describeEachCli, describeSlowWith } from "../../../test/support/tools.js";
import { listen } from "../../shared/simulator/listen.js";
import { simulate } from "../simulator/index.js";
import { entry, lab } from "./fixtures/lab.js";
import { recorded } from "./fixtures/recorded.js";
import { parsed } from "./fixtures/talosctl.js";

const example = (name: string) =>
  readFileSync(new URL(`../../../examples/talos/${name}/main.tf`, import.meta.url), "utf8");

const tensor5 = (name: string) =>
  readFileSync(new URL(`fixtures/tensor5/${name}.tf`, import.meta.url), "utf8");

/** What three nodes see of a creation, one edit and a destroy. */
const THREE_HISTORIES = [
  ["apply REBOOT", "bootstrap", "kubeconfig", "apply NO_REBOOT", "reset"],
  ["apply REBOOT", "apply NO_REBOOT", "reset"],
  ["apply REBOOT", "apply NO_REBOOT", "reset"],
];

/** A destroy may delete a Node before it is plain that the whole cluster goes, which takes a kubeconfig. */
const withoutCleanUp = ({ history }) =>
  history.filter(
    (event, index) =>
      event !== "delete-node" && (event !== "kubeconfig" || index < history.indexOf("apply NO_REBOOT")),
  );

/** The secrets in a control plane's main document and in an example's outputs. */
function secretsOf({ machine, cluster }, { kubeconfig, talosconfig }): string[] {
  const keys = [
    machine.ca.key,
    cluster.ca.key,
    parsed(talosconfig)[0].contexts.example.key,
    parsed(kubeconfig)[0].users[0].user["client-key-data"],
  ];
  return [machine.token, cluster.token, cluster.secret, ...keys.map(atob)];
}

async function open(cli: string, variables?: Record<string, string>) {
  const simulation = await simulate();
  onTestFinished(() => simulation.close());
  const env = { TF_LOG: "trace" };
  const tf = await workspace({
    cli,
    providers: { talos: entry },
    env,
    variables: variables ?? simulation.variables,
  });
  onTestFinished(() => tf.close());
  return { tf, ...simulation };
}

describeEachCli("talos", (cli) => {
  it("takes three blank nodes to a kubeconfig, through an edit, and back", async () => {
    const { tf, blank } = await open(cli);
    const hcl = example("three-nodes");
    expect(Object.values(await tf.apply(hcl)).filter((action) => action === "create")).toHaveLength(6);
    expect(blank.clusters()).toEqual(["node-1"]);
    const documents = blank.machines.map(({ config }) => parsed(config.text));
    expect(documents.map(([main, { hostname }]) => [main.machine.type, hostname])).toEqual([
      ["controlplane", "control-plane"],
      ["worker", "worker-1"],
      ["worker", "worker-2"],
    ]);

    const changes = await tf.apply(hcl.replace("1.35.2", "1.35.3"));
    expect(Object.entries(changes)).toEqual(
      Array(3).fill([expect.stringContaining("talos_machine_configuration_apply"), "update"]),
    );
    const outputs = await tf.outputs();
    await tf.destroy();
    expect(blank.machines.map(withoutCleanUp)).toEqual(THREE_HISTORIES);
    assertNoSecrets(secretsOf(documents[0][0], outputs), { log: tf.logs });
  });
});

describeSlowWith(["terraform"], "talos", (cli) => {
  it("bootstraps the basic example once, through a replacement, and destroys it with the node gone", async () => {
    const { tf, configured } = await open(cli);
    expect(Object.values(await tf.apply(example("basic")))).toEqual(["create", "create"]);
    expect(await tf.outputs()).toMatchObject({ kubeconfig_context: "admin@demo" });
    expect((await tf.run(["apply", "-auto-approve", "-replace=talos_machine_bootstrap.cluster"])).code).toBe(
      0,
    );
    expect(configured.machines[0].history).toEqual(["bootstrap", "kubeconfig"]);
    await configured.close();
    expect(Object.values(await tf.destroy())).toEqual(["delete", "delete"]);
  });

  it("moves a running cluster from talos_gen_config to the newer types, and configures no node again", async () => {
    const { tf, blank } = await open(cli);
    await tf.apply(tensor5("three-nodes"));
    const { control_plane_config } = await tf.state("talos_gen_config.cluster");
    const changes = await tf.apply(`${example("three-nodes")}
      moved {
        from = talos_gen_config.cluster
        to   = talos_machine_secrets.cluster
      }`);
    expect(changes).not.toHaveProperty(["talos_gen_config.cluster"]);
    const generated = await tf.state('data.talos_machine_configuration.type["controlplane"]');
    expect(parsed(generated.machine_configuration)).toEqual(parsed(control_plane_config));
    expect(blank.machines.map(({ history }) => history)).toEqual([
      ["apply REBOOT", "bootstrap", "kubeconfig", "kubeconfig"],
      ["apply REBOOT"],
      ["apply REBOOT"],
    ]);
  });

  it("builds a cluster from ephemeral resources, whose secrets reach no plan, state or log", async () => {
    const { site } = await lab();
    const node = await site.addNode();
    const { machine_secrets } = recorded;
    const url = await site.clusterEndpoint();
    const { tf } = await open(cli, { secrets: JSON.stringify(machine_secrets), node: node.endpoint, url });
    await tf.write(`
      variable "node" {}
      variable "url" {}
      variable "secrets" { ephemeral = true }
      ephemeral "talos_machine_secrets" "unused" { talos_version = "v1.6" }
      ephemeral "talos_machine_configuration" "a" {
        cluster_name       = "lab"
        cluster_endpoint   = var.url
        machine_type       = "controlplane"
        machine_secrets    = jsondecode(var.secrets)
        talos_version      = "v1.12"
        kubernetes_version = "1.35.2"
      }
      ephemeral "talos_client_configuration" "a" {
        cluster_name    = "lab"
        machine_secrets = jsondecode(var.secrets)
      }
      ephemeral "talos_cluster_kubeconfig" "a" {
        cluster_name    = "lab"
        endpoint        = var.url
        machine_secrets = jsondecode(var.secrets)
      }
      resource "talos_machine_configuration_apply" "a" {
        node                           = var.node
        client_configuration_wo        = ephemeral.talos_client_configuration.a.client_configuration
        machine_configuration_input_wo = ephemeral.talos_machine_configuration.a.machine_configuration
      }
      resource "talos_machine_bootstrap" "a" {
        node                    = talos_machine_configuration_apply.a.node
        client_configuration_wo = ephemeral.talos_client_configuration.a.client_configuration
      }`);
    expect(await tf.run(["plan", "-out=first.tfplan"])).toMatchObject({ code: 0 });
    expect(await tf.run(["apply", "first.tfplan"])).toMatchObject({ code: 0 });
    expect([site.clusters(), await tf.plan()]).toEqual([["node-1"], {}]);

    const { certs, secrets, trustdinfo, cluster } = machine_secrets;
    const keys = Object.values(certs).map(({ key }) => atob(key));
    const texts = { ...storedTexts(tf.dir), log: tf.logs };
    assertNoSecrets([...keys, secrets.bootstrap_token, trustdinfo.token, cluster.secret], texts);
    // The keys that were made or derived in this run, as PEM or as its base64.
    assertNoSecrets(["EC PRIVATE KEY-----", "BEGIN PRIVATE KEY-----", "ED25519 PRIVATE KEY-----"], texts);
  });
});

describeEachCli("the types of tensor5/talos", (cli) => {
  it("bootstraps once, through a replacement, and destroys it with the node gone", {
    tags: ["slow"],
  }, async () => {
    const { tf, configured } = await open(cli);
    expect(await tf.apply(tensor5("basic"))).toEqual({ "talos_bootstrap.cluster": "create" });
    expect(await tf.outputs()).toMatchObject({ kubeconfig_context: "admin@demo" });
    expect((await tf.run(["apply", "-auto-approve", "-replace=talos_bootstrap.cluster"])).code).toBe(0);
    expect(configured.machines[0].history).toEqual(["bootstrap", "kubeconfig", "kubeconfig"]);
    await configured.close();
    expect(await tf.destroy()).toEqual({ "talos_bootstrap.cluster": "delete" });
  });

  it("takes three blank nodes to a kubeconfig, through an edit, and back", { tags: ["slow"] }, async () => {
    const { tf, blank } = await open(cli);
    const shortLived = 'config_patch_control_plane = ["cluster: {adminKubeconfig: {certLifetime: 8h}}"]';
    const hcl = tensor5("three-nodes").replace("cluster_name ", `${shortLived}\ncluster_name `);
    expect(Object.values(await tf.apply(hcl))).toEqual(Array(5).fill("create"));
    expect(await tf.plan()).toEqual({});
    expect(blank.clusters()).toEqual(["node-1"]);
    const documents = blank.machines.map(({ config }) => parsed(config.text));
    expect(documents.map(([main, { hostname }]) => [main.machine.type, hostname])).toEqual([
      ["controlplane", "control-plane"],
      ["worker", "worker-1"],
      ["worker", "worker-2"],
    ]);

    const changes = await tf.apply(hcl.replace("1.35.2", "1.35.3"));
    expect(Object.values(changes)).toEqual(Array(4).fill("update"));
    expect(changes).not.toHaveProperty(["talos_bootstrap.cluster"]);
    const outputs = await tf.outputs();
    await tf.destroy();
    expect(blank.machines.map(withoutCleanUp)).toEqual(THREE_HISTORIES);

    assertNoSecrets(secretsOf(documents[0][0], outputs), { log: tf.logs });
  });
});

describeSlowWith(["terraform"], "the types of tensor5/talos", (cli) => {
  it("keeps write-only and ephemeral values out of plans, state, logs and errors", async () => {
    const { site, config, admin } = await lab();
    const node = await site.addNode();
    const token = secretMarker("token");
    const input = config("controlplane", { machine: { token } });
    const { tf } = await open(cli, { ...admin, input, endpoint: node.endpoint });
    const hcl = (more = "") => `
      variable "endpoint" {}
      variable "ca" {}
      variable "crt" {}
      variable "key" { ephemeral = true }
      variable "input" { ephemeral = true }
      resource "talos_machine_configuration_apply" "a" {
        node = var.endpoint
        client_configuration_wo = {
          ca_certificate = base64encode(var.ca), client_certificate = base64encode(var.crt), client_key = base64encode(var.key)
        }
        machine_configuration_input_wo = provider::talos::patch_config(var.input, "machine: {certSANs: [patched]}")
        ${more}
      }
      resource "terraform_data" "configured" { input = talos_machine_configuration_apply.a.endpoint }
      ephemeral "talos_kubeconfig" "a" {
        endpoint    = terraform_data.configured.output
        machine_ca  = var.ca
        machine_crt = var.crt
        machine_key = var.key
        timeouts    = { open = "1m" }
        lifecycle {
          postcondition {
            condition     = strcontains(self.raw, base64encode(self.client_key))
            error_message = "The kubeconfig lacks its key."
          }
        }
      }
      resource "talos_bootstrap" "a" {
        endpoint       = talos_machine_configuration_apply.a.endpoint
        machine_ca     = var.ca
        machine_crt    = var.crt
        machine_key_wo = var.key
      }`;
    await tf.write(hcl());
    expect(await tf.run(["plan", "-out=first.tfplan"])).toMatchObject({ code: 0 });
    expect(await tf.run(["apply", "first.tfplan"])).toMatchObject({ code: 0 });
    expect([node.config.certSans, site.clusters()]).toEqual([["patched"], ["node-1"]]);
    const issued = node.history.filter((event) => event === "kubeconfig");
    expect(issued).toHaveLength(2);

    await tf.write(hcl('apply_mode = "no_reboot"\nconfig_patches = ["machine: {env: {A: b}}"]'));
    const { stderr } = await tf.run(["apply", "-auto-approve", "-no-color"]);
    expect(stderr).toContain("immediate mode");
    const stored = storedTexts(tf.dir);
    assertNoSecrets([token, admin.key, node.config.authority.key], { ...stored, log: tf.logs, stderr });
    expect(stored["terraform.tfstate"].match(/BEGIN PRIVATE KEY/g)).toHaveLength(1);
  });

  it("refuses a URL at plan, and stops on Ctrl-C while the port is silent", async () => {
    const { tf } = await open(cli);
    tf.env.TF_VAR_talos_endpoint = "https://10.0.0.5:50000";
    await expect(tf.plan(tensor5("basic"))).rejects.toThrow("without a scheme");

    const silent = await listen(createServer(() => command.interrupt()));
    onTestFinished(() => silent.close());
    tf.env.TF_VAR_talos_endpoint = `127.0.0.1:${silent.port}`;
    const command = await tf.start(["apply", "-auto-approve", "-no-color"]);
    expect((await command.result).stderr).toContain("Interrupted while waiting for a healthy etcd");
    expect(tf.logs).not.toContain("no reply within");
  });
});
