import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { workspace } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import { expectNoSecrets, marker, storedTexts } from "../../../test/support/secrets.js";
import { describeEachCli, describeWith } from "../../../test/support/tools.js";
import { listen } from "../../shared/simulator/listen.js";
import { simulate } from "../simulator/index.js";
import { entry, lab } from "./fixtures/lab.js";
import { parsed } from "./fixtures/talosctl.js";

const example = (name: string) =>
  readFileSync(new URL(`../../../examples/talos/${name}/main.tf`, import.meta.url), "utf8");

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
  it("bootstraps the basic example once, through a replacement, and destroys it with the node gone", async () => {
    const { tf, configured } = await open(cli);
    expect(await tf.apply(example("basic"))).toEqual({ "talos_bootstrap.cluster": "create" });
    expect(await tf.outputs()).toMatchObject({ kubeconfig_context: "admin@demo" });
    expect((await tf.run(["apply", "-auto-approve", "-replace=talos_bootstrap.cluster"])).code).toBe(0);
    expect(configured.machines[0].history).toEqual(["bootstrap", "kubeconfig", "kubeconfig"]);
    await configured.close();
    expect(await tf.destroy()).toEqual({ "talos_bootstrap.cluster": "delete" });
  });

  it("takes three blank nodes to a kubeconfig, through an edit, and back", async () => {
    const { tf, blank } = await open(cli);
    const shortLived = 'config_patch_control_plane = ["cluster: {adminKubeconfig: {certLifetime: 8h}}"]';
    const hcl = example("three-nodes").replace("cluster_name ", `${shortLived}\ncluster_name `);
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
    const { kubeconfig, talosconfig } = await tf.outputs();
    await tf.destroy();
    expect(blank.machines.map(({ history }) => history)).toEqual([
      ["apply REBOOT", "bootstrap", "kubeconfig", "apply NO_REBOOT", "reset"],
      ["apply REBOOT", "apply NO_REBOOT", "reset"],
      ["apply REBOOT", "apply NO_REBOOT", "reset"],
    ]);

    const [[{ machine, cluster }]] = documents;
    const keys = [
      machine.ca.key,
      cluster.ca.key,
      parsed(talosconfig)[0].contexts.example.key,
      parsed(kubeconfig)[0].users[0].user["client-key-data"],
    ];
    expectNoSecrets([machine.token, cluster.token, cluster.secret, ...keys.map(atob)], { log: tf.logs });
  });
});

describeWith(["terraform"], "talos", (cli) => {
  it("keeps write-only and ephemeral values out of plans, state, logs and errors", async () => {
    const { site, config, admin } = await lab();
    const node = await site.addNode();
    const token = marker("token");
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
    expectNoSecrets([token, admin.key, node.config.authority.key], { ...stored, log: tf.logs, stderr });
    expect(stored["terraform.tfstate"].match(/BEGIN PRIVATE KEY/g)).toHaveLength(1);
  });

  it("refuses a URL at plan, and stops on Ctrl-C while the port is silent", async () => {
    const { tf } = await open(cli);
    tf.env.TF_VAR_talos_endpoint = "https://10.0.0.5:50000";
    await expect(tf.plan(example("basic"))).rejects.toThrow("without a scheme");

    const silent = await listen(createServer(() => command.interrupt()));
    onTestFinished(() => silent.close());
    tf.env.TF_VAR_talos_endpoint = `127.0.0.1:${silent.port}`;
    const command = await tf.start(["apply", "-auto-approve", "-no-color"]);
    expect((await command.result).stderr).toContain("Interrupted while waiting for a healthy etcd");
    expect(tf.logs).not.toContain("no reply within");
  });
});
