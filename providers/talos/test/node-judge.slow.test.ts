// The provider against nodes that are made of Talos's own code: see judge/node/main.go.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { workspace } from "terrasmith/testing";
import { beforeEach, expect, it, onTestFinished } from "vitest";
import { describeSlowWith } from "../../../test/support/tools.js";
import { buildJudge, judgePath } from "./fixtures/go-program.js";
import { entry } from "./fixtures/lab.js";

function emptyFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "talos-judge-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

function start(program: string, ...args: string[]): ChildProcess {
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

/** A network namespace with loopback alone, in which the nodes can have their own addresses and port. */
async function openNetwork(cli: string) {
  const holder = start("unshare", "-n", "sh", "-ec", "ip link set lo up; echo; exec cat");
  await once(holder.stdout, "data");
  const enter = `--net=/proc/${holder.pid}/ns/net`;
  const wrapper = join(emptyFolder(), "terraform");
  writeFileSync(wrapper, `#!/bin/sh\nexec nsenter ${enter} '${cli}' "$@"\n`, { mode: 0o755 });
  function addNode(address: string): string[] {
    const changes: string[] = [];
    start("nsenter", enter, judgePath("node"), address, emptyFolder()).stdout.on("data", (lines) =>
      changes.push(...String(lines).trim().split("\n")),
    );
    return changes;
  }
  return { cli: wrapper, addNode };
}

const configure = (name: string, node: string) => `
  resource "talos_machine_configuration_apply" "${name}" {
    node                        = "${node}"
    client_configuration        = talos_machine_secrets.it.client_configuration
    machine_configuration_input = data.talos_machine_configuration.it.machine_configuration
    on_destroy                  = { reset = true, reboot = true }
  }`;

const cluster = `
  resource "talos_machine_secrets" "it" {}
  data "talos_machine_configuration" "it" {
    cluster_name     = "judged"
    cluster_endpoint = "https://127.0.0.2:6443"
    machine_type     = "controlplane"
    machine_secrets  = talos_machine_secrets.it.machine_secrets
  }
  ${configure("front", "127.0.0.3")}
  resource "talos_machine_bootstrap" "it" {
    endpoint             = talos_machine_configuration_apply.front.endpoint
    node                 = "127.0.0.2"
    client_configuration = talos_machine_secrets.it.client_configuration
  }
  resource "talos_cluster_kubeconfig" "it" {
    node                 = talos_machine_bootstrap.it.node
    client_configuration = talos_machine_secrets.it.client_configuration
  }
  output "cluster" { value = talos_cluster_kubeconfig.it.id }
  output "kubernetes" {
    value     = talos_cluster_kubeconfig.it.kubernetes_client_configuration
    sensitive = true
  }`;

describeSlowWith(["terraform"], "against Talos 1.13's apid", (terraform) => {
  beforeEach(({ skip }) => {
    const { status } = spawnSync("unshare", ["-n", "sh", "-ec", "ip link set lo up; nsenter --version"]);
    skip(status !== 0, "The judge needs root on Linux, with unshare, nsenter and ip.");
  });
  buildJudge("node");

  it("takes blank nodes to a kubeconfig, through a rename in two runs and drift, and back", async () => {
    const { cli, addNode } = await openNetwork(terraform);
    const [first, front] = [addNode("127.0.0.2"), addNode("127.0.0.3")];
    const tf = await workspace({ cli, providers: { talos: entry } });
    onTestFinished(() => tf.close());

    const [old, renamed] = [configure("old", "127.0.0.2"), configure("renamed", "127.0.0.2")];
    await tf.apply(cluster + old);
    const { cluster: name, kubernetes } = await tf.outputs();
    const [admin, ca] = ["client", "ca"].map(
      (part) => new X509Certificate(atob(kubernetes[`${part}_certificate`])),
    );
    expect([name, kubernetes.host, admin.verify(ca.publicKey)]).toEqual([
      "judged",
      "https://127.0.0.2:6443",
      true,
    ]);

    await tf.apply(cluster + old + renamed);
    expect(await tf.apply(cluster + renamed)).toEqual({ "talos_machine_configuration_apply.old": "delete" });
    expect(first).toEqual(["apply AUTO", "bootstrap", "meta 0x0e", "apply AUTO"]);

    // An older state makes the later change one from outside.
    const statePath = join(tf.dir, "terraform.tfstate");
    const older = readFileSync(statePath);
    await tf.apply(cluster + renamed.replace("on_destroy", 'config_patches = ["debug: true"]\non_destroy'));
    writeFileSync(statePath, older);
    expect(await tf.apply(cluster + renamed)).toEqual({
      "talos_machine_configuration_apply.renamed": "update",
    });
    expect(tf.warnings.join()).toMatch(/outside Terraform.*These settings change: debug\./s);

    await tf.destroy();
    const wiped = ["wipe STATE", "wipe EPHEMERAL"];
    expect([first.slice(6), front]).toEqual([wiped, ["apply AUTO", ...wiped]]);
  }, 300_000);
});
