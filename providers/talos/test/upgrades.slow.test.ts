// A cluster's later life under the real CLIs.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { assertNoSecrets, secretMarker, storedTexts, workspace } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";

import { describeEachCli, describeWith } from "../../../test/support/tools.js";
import { GrpcStatus } from "../../shared/simulator/grpc-server.js";
import { simulate } from "../simulator/index.js";
import { eventually, installer, openFleet } from "./fixtures/fleet.js";
import { entry } from "./fixtures/lab.js";
import { parsed } from "./fixtures/talosctl.js";

const example = readFileSync(new URL("../../../examples/talos/upgrades/main.tf", import.meta.url), "utf8");

async function open(cli: string, variables: object, env = {}) {
  const tf = await workspace({ cli, providers: { talos: entry }, variables, env });
  onTestFinished(() => tf.close());
  return tf;
}

describeEachCli("the example of upgrades", (cli, name) => {
  it("builds, upgrades through kill -9, loses a node and is destroyed", async () => {
    const simulation = await simulate({ nodes: 4 });
    onTestFinished(() => simulation.close());
    const { machines } = simulation.blank;
    const tf = await open(cli, simulation.variables);
    // OpenTofu has no actions.
    await tf.apply(
      name === "tofu" ? example.slice(0, example.indexOf("# terraform apply -invoke")) : example,
    );

    tf.env.TF_VAR_talos_image = "ghcr.io/siderolabs/installer:v1.13.2";
    tf.env.TF_VAR_kubernetes_version = "v1.35.2";
    const killed = await tf.start(["apply", "-auto-approve"]);
    await eventually(() => machines.slice(0, 3).some(({ isStopping }) => isStopping));
    await killed.killProviders();
    expect((await killed.result).code).toBe(1);
    await tf.apply();
    for (const { version, images, condition, history } of machines) {
      const upgrades = history.filter((event) => event.startsWith("upgrade")).length;
      expect([version, images.kubelet, condition.cordoned, upgrades]).toEqual([
        "v1.13.2",
        "ghcr.io/siderolabs/kubelet:v1.35.2",
        false,
        1,
      ]);
    }
    expect(tf.warnings.join("\n")).toMatch(
      /will be upgraded from Talos v1.12.6 to v1.13.2.*Kubernetes will be upgraded from v1.34.1/s,
    );

    if (name === "terraform") {
      const invoke = (action) => tf.run(["apply", "-auto-approve", "-no-color", `-invoke=action.${action}`]);
      expect((await invoke("talos_etcd_snapshot.now")).stdout).toContain("The checksum fits");
      expect(existsSync(join(tf.dir, "etcd.snapshot"))).toBe(true);
      expect((await invoke("talos_reboot.all")).stdout).toContain("192.0.2.4 (4 of 4): back and healthy");
    }

    const [dead, ...living] = machines;
    dead.powerOff();
    expect(await tf.plan()).toEqual({});
    tf.env.TF_VAR_dead_nodes = JSON.stringify([dead.address]);
    await tf.apply();
    expect([living[0].member.cluster.members.length, dead.registration]).toEqual([2, undefined]);

    await tf.destroy();
    expect(living.map(({ config, power }) => [config, power])).toEqual(Array(3).fill([undefined, "off"]));
  }, 400_000);
});

describeEachCli("a replacement", (cli) => {
  it("shows in its plan that the node is wiped, locked out or upgraded", async () => {
    const simulation = await simulate({ nodes: 1 });
    onTestFinished(() => simulation.close());
    const tf = await open(cli, simulation.variables);
    const [{ address, endpoint }] = JSON.parse(simulation.variables.talos_nodes);
    const hcl = (trigger: number) => `
      resource "terraform_data" "trigger" { input = ${trigger} }
      resource "talos_machine_secrets" "it" { talos_version = "v1.12" }
      data "talos_machine_configuration" "it" {
        cluster_name     = "demo"
        cluster_endpoint = "${simulation.variables.talos_cluster_endpoint}"
        machine_type     = "controlplane"
        talos_version    = "v1.12"
        machine_secrets  = talos_machine_secrets.it.machine_secrets
      }
      resource "talos_machine" "it" {
        node                  = "${address}"
        endpoint              = "${endpoint}"
        client_configuration  = talos_machine_secrets.it.client_configuration
        machine_configuration = data.talos_machine_configuration.it.machine_configuration
        on_destroy            = { reset = true, reboot = true }
        lifecycle { replace_triggered_by = [terraform_data.trigger] }
      }`;
    const plan = async (...options: string[]) => (await tf.run(["plan", "-no-color", ...options])).stdout;
    const wipes = /destroy_warning += ".* WIPES the node and reboots it." -> \(known after apply\)/;
    await tf.apply(hcl(1));
    expect(await plan("-replace=talos_machine.it")).toMatch(wipes);
    expect(await plan("-replace=talos_machine_secrets.it")).toContain("will be locked out");
    await tf.write(hcl(2));
    expect(await plan()).toMatch(wipes);
    await tf.apply();
    expect(simulation.blank.machines[0].resets).toHaveLength(1);

    // Without a reset, the create finds a running node.
    const running = hcl(2).replace(/on_destroy .*/, "");
    await tf.apply(running);
    await tf.run(["taint", "talos_machine.it"]);
    const [node] = simulation.blank.machines;
    node.schematic = "a".repeat(64);
    await tf.write(running.replace("lifecycle", `image = "${installer(node.version, "b")}"\nlifecycle`));
    expect(await plan()).toContain(`Node ${address} will be upgraded to`);
  }, 300_000);
});

describeWith(["terraform"], "under Terraform", (cli) => {
  async function fleetWithVariables(options = {}) {
    const fleet = await openFleet(options);
    onTestFinished(() => fleet.site.close());
    const nodes = Object.fromEntries(fleet.nodes.map(({ address, endpoint }) => [address, endpoint]));
    const variables = {
      nodes: JSON.stringify(nodes),
      client: JSON.stringify(fleet.client_configuration),
      config: fleet.config("controlplane"),
    };
    return { ...fleet, variables };
  }

  it("moves from talos_machine_configuration_apply without a reboot, after a patch that rolled", async () => {
    const { variables, mostDown, events, site } = await fleetWithVariables();
    site.timing = { shutdown: 100, boot: 300, start: 100 };
    const tf = await open(cli, variables);
    const nodes = (type: string, rest: string) => `
      variable "nodes" { type = map(string) }
      variable "client" { type = map(string) }
      variable "config" {}
      resource "${type}" "node" {
        for_each             = var.nodes
        node                 = each.key
        endpoint             = each.value
        client_configuration = var.client
        on_destroy           = { reset = true, reboot = true }
        ${rest}
      }`;
    const applying = (patches: string) =>
      nodes(
        "talos_machine_configuration_apply",
        `machine_configuration_input = var.config\nconfig_patches = [${patches}]`,
      );
    const patch = '"machine: {env: {A: b}}"';
    await tf.apply(applying(""));
    await tf.apply(applying(patch));
    expect([mostDown(), tf.warnings.join()]).toEqual([
      1,
      expect.stringContaining("Node 192.0.2.3 will reboot"),
    ]);

    events.length = 0;
    const moved = "moved {\n from = talos_machine_configuration_apply.node\n to = talos_machine.node\n }";
    const changes = await tf.apply(
      `${nodes("talos_machine", `machine_configuration = provider::talos::patch_config(var.config, ${patch})`)}\n${moved}`,
    );
    expect([Object.values(changes), events.filter(({ event }) => event !== "apply")]).toEqual([
      Array(3).fill("update"),
      [],
    ]);

    await tf.run(["taint", 'talos_machine.node["192.0.2.2"]']);
    await tf.plan();
    expect(tf.warnings.at(-1)).toContain("Node 192.0.2.2 will be reset");
  }, 300_000);

  it("says what the removal of nodes that were never refreshed means for etcd", async () => {
    const { variables, nodes } = await fleetWithVariables();
    const [founder] = nodes;
    for (const node of nodes.slice(1)) Object.assign(node, { joins: false, founder: undefined });
    founder.member.cluster.members = [founder.member];
    const tf = await open(cli, variables);
    const hcl = (nodes: string) => `
      variable "nodes" { type = map(string) }
      variable "client" { type = map(string) }
      variable "config" {}
      resource "talos_machine_configuration_apply" "node" {
        for_each                    = ${nodes}
        node                        = each.key
        endpoint                    = each.value
        client_configuration        = var.client
        machine_configuration_input = var.config
        on_destroy                  = { reset = true }
      }`;
    await tf.apply(hcl("var.nodes"));
    for (const node of nodes) Object.assign(node, { joins: true }).hasEtcd();
    await tf.plan(hcl('{ "192.0.2.2" = var.nodes["192.0.2.2"] }'));
    expect(tf.warnings.join()).not.toContain("Every member");
    await tf.plan(hcl("tomap({})"));
    expect(tf.warnings.join()).toContain("Every member of etcd will be reset");
  }, 300_000);

  it("shows no secret of an upgrade in a log, a plan or the state, even when a node quotes one", async () => {
    const {
      nodes: [node],
      config,
      client_configuration,
      variables,
    } = await fleetWithVariables({ controlPlanes: 1 });
    const [token, bearer] = [secretMarker("token"), secretMarker("bearer")];
    const secret = config("controlplane", { machine: { token } });
    const kubeconfig = JSON.stringify({
      "current-context": "a",
      contexts: [{ name: "a", context: { cluster: "a", user: "a" } }],
      clusters: [
        {
          name: "a",
          cluster: {
            server: node.config.clusterEndpoint,
            "certificate-authority-data": btoa(node.config.kubernetesAuthority.cert),
          },
        },
      ],
      users: [{ name: "a", user: { token: bearer } }],
    });
    const tf = await open(cli, { ...variables, config: secret, kubeconfig }, { TF_LOG: "trace" });
    const access = `node = "${node.address}"\nendpoint = "${node.endpoint}"\nclient_configuration_wo = var.client`;
    const hcl = (talos: string, kubernetes: string, more = "") => `
      variable "client" {
        type      = map(string)
        ephemeral = true
      }
      variable "config" { ephemeral = true }
      variable "kubeconfig" { ephemeral = true }
      resource "talos_machine" "it" {
        ${access}
        machine_configuration_wo        = var.config
        image                           = "${installer(talos)}"
        ignore_kubernetes_upgrade_drift = true
        ${more}
      }
      resource "talos_cluster" "it" {
        depends_on = [talos_machine.it]
        ${access}
        kubernetes_version = "${kubernetes}"
      }`;
    await tf.apply(hcl("v1.12.6", "v1.34.1"));
    node.refusals.ApplyConfiguration = [new GrpcStatus("INVALID_ARGUMENT", `cannot use ${secret}`)];
    const refused = await tf.apply(hcl("v1.13.2", "v1.35.2")).catch((error) => error.message);
    expect(refused).toContain("(sensitive value)");
    await tf.apply();
    await tf.write(hcl("v1.13.3", "v1.35.2", 'kubeconfig_wo = var.kubeconfig\ntimeouts = { update = "3s" }'));
    await tf.run(["plan", "-out=saved.tfplan"]);
    const { stdout, stderr } = await tf.run(["apply", "saved.tfplan"]);
    expect(stderr).toContain("was not rebooted");

    const [{ machine }] = parsed(secret);
    const secrets = [token, bearer, machine.ca.key, client_configuration.client_key];
    assertNoSecrets(secrets, { log: tf.logs, refused, stdout, stderr, ...storedTexts(tf.dir) });
  }, 300_000);
});

describeWith(["terraform"], "with a parallelism of 1", (cli) => {
  it("configures a worker before any control plane node, and does not wait for it", async () => {
    const simulation = await simulate({ nodes: 4 });
    onTestFinished(() => simulation.close());
    const tf = await open(cli, simulation.variables);
    await tf.write(example);
    const { code, stdout } = await tf.run([
      "apply",
      "-auto-approve",
      "-parallelism=1",
      '-target=talos_machine.node["192.0.2.4"]',
    ]);
    expect([code, stdout]).toEqual([0, expect.stringContaining("was not waited for")]);
    tf.env.TF_CLI_ARGS_apply = tf.env.TF_CLI_ARGS_destroy = "-parallelism=1";
    await tf.apply();
    await tf.destroy();
    expect(simulation.blank.machines.map(({ resets }) => resets.length)).toEqual([1, 1, 1, 1]);
  });
});
