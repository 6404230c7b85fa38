import { assertNoSecrets, storedTexts, workspace } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import { describeEachCli } from "../../../test/support/tools.js";
import { simulate } from "../simulator/index.js";
import { entry } from "./fixtures/lab.js";
import { runningCluster } from "./fixtures/running-cluster.js";

async function open(cli: string, env: Record<string, string>) {
  const tf = await workspace({ cli, providers: { talos: entry }, env });
  onTestFinished(() => tf.close());
  return tf;
}

const machineFrom = (schematic: string) => `
  data "talos_image_factory_extensions_versions" "wanted" {
    talos_version = "v1.12.6"
    filters       = { names = ["zfs"] }
  }
  locals {
    names = data.talos_image_factory_extensions_versions.wanted.extensions_info[*].name
  }
  resource "talos_image_factory_schematic" "this" {
    schematic = ${schematic}({ customization = { systemExtensions = { officialExtensions = local.names } } })
  }
  data "talos_image_factory_urls" "this" {
    talos_version = "v1.12.6"
    schematic_id  = talos_image_factory_schematic.this.id
    platform      = "nocloud"
  }
  resource "terraform_data" "machine" {
    triggers_replace = data.talos_image_factory_urls.this.urls.disk_image
  }`;

describeEachCli("talos's images, disks and health", (cli) => {
  it("replaces a machine for another schematic at the simulation's factory, but not for a respelling", async () => {
    const simulation = await simulate();
    onTestFinished(() => simulation.close());
    const tf = await open(cli, simulation.env);
    await tf.apply(machineFrom("yamlencode"));
    expect(JSON.stringify(await tf.state("terraform_data.machine"))).toContain(
      `${simulation.env.TALOS_IMAGE_FACTORY_URL}/image/`,
    );
    expect(await tf.plan(machineFrom("jsonencode"))).toEqual({});
    expect(await tf.apply(machineFrom("jsonencode").replace("zfs", "i915"))).toMatchObject({
      "talos_image_factory_schematic.this": "update",
      "terraform_data.machine": "replace",
    });
  });

  it("reads a cluster while the factory is unknown, with a key that only the data sources store", async () => {
    const { admin, health, first } = await runningCluster();
    const tf = await open(cli, {
      TF_LOG: "trace",
      TF_VAR_login: JSON.stringify(health.client_configuration),
    });
    const check = `
      client_configuration = var.login
      endpoints            = ${JSON.stringify(health.endpoints)}
      control_plane_nodes  = ${JSON.stringify(health.control_plane_nodes)}`;
    const common = (flag: string) => `
      variable "login" {
        type = map(string)
        ${flag} = true
      }
      resource "terraform_data" "factory" { input = "http://127.0.0.1:1" }
      provider "talos" { image_factory_url = terraform_data.factory.output }`;

    await tf.write(`${common("ephemeral")}\nephemeral "talos_cluster_health" "this" {${check}\n}`);
    expect((await tf.run(["plan", "-out=first.tfplan"])).code).toBe(0);
    expect(first.history).toContain("kubeconfig");
    assertNoSecrets([admin.key], storedTexts(tf.dir));

    await tf.apply(`${common("sensitive")}
      data "talos_cluster_health" "this" {${check}\n}
      data "talos_machine_disks" "this" {
        client_configuration = var.login
        node                 = "${first.endpoint}"
        selector             = "disk.size > 1u * TB"
      }
      output "disks" { value = data.talos_machine_disks.this.disks[*].dev_path }`);
    expect(await tf.outputs()).toEqual({ disks: ["/dev/nvme0n1"] });
    expect(tf.warnings.join()).toContain("not checked: node-3");
    assertNoSecrets([admin.key], { log: tf.logs });
  });
});
