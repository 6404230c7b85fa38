// The services under Terraform, with stand-ins: what spans hosts, and what spans types.
import { assertNoSecrets, secretMarker } from "terrasmith/testing";
import { expect, it } from "vitest";
import { describeEachCli, describeWith } from "../../../test/support/tools.js";
import { providerBlock, workspaceForTest } from "./fixtures/harness.js";
import { canHost } from "./fixtures/host.js";
import { hostForTest, starts } from "./fixtures/hosts.js";

const apply = ["apply", "-auto-approve", "-no-color"];

describeWith(["terraform", "sshd"], "an edit of three running nodes", (cli) => {
  it.runIf(canHost)("breaks only one, even if it is repeated or replaces them", async () => {
    const hosts = await Promise.all([1, 2, 3].map(async () => (await hostForTest()).host));
    const tf = await workspaceForTest(cli, {
      variables: { hosts: JSON.stringify(hosts.map((host) => host.transport)) },
    });
    const hcl = (name: string) => `variable "hosts" { type = list(map(string)) }
      resource "enos_boundary_start" "node" {
        count       = 3
        bin_path    = "/opt/bin"
        config_path = "/etc/boundary"
        config_name = "${name}"
        transport   = { ssh = var.hosts[count.index] }
      }`;
    for (const host of hosts)
      host.run("mkdir /etc/boundary; cd /etc/boundary; echo a >good; echo broken >bad");
    await tf.apply(hcl("good"));

    await tf.write(hcl("bad"));
    const spared = async (...flags: string[]) =>
      (await tf.run([...apply, ...flags])).stderr.match(/was\s+left\s+running/g)?.length;
    expect([await spared(), await spared()]).toEqual([2, 2]);
    expect(Object.values(await tf.apply(hcl("good")))).toEqual(["update"]);
    expect(hosts.map((host) => starts(host, "boundary")).sort()).toEqual([1, 1, 4]);

    await tf.write(hcl("bad"));
    expect(await spared(...[0, 1, 2].map((index) => `-replace=enos_boundary_start.node[${index}]`))).toBe(2);
  });
});

const everySecret = `
  variable "secrets" { type = map(string) }
  resource "enos_bundle_install" "refused" {
    destination = "/opt/app"
    artifactory = { url = "http://127.0.0.1:1/a.zip", sha256 = sha256(""), username = "me", token = var.secrets.token }
  }
  resource "enos_consul_start" "refused" {
    bin_path = "/opt/bin/consul"
    license  = var.secrets.consul
  }
  resource "enos_vault_start" "node" {
    bin_path    = "/opt/bin/vault"
    license     = var.secrets.vault
    environment = { PIN = var.secrets.variable }
    config      = { api_addr = "http://127.0.0.1:8200", storage = { type = "inmem" } }
  }
  resource "enos_vault_init" "cluster" {
    bin_path   = enos_vault_start.node.bin_path
    vault_addr = enos_vault_start.node.config.api_addr
  }
  resource "enos_vault_unseal" "refused" {
    bin_path    = enos_vault_init.cluster.bin_path
    vault_addr  = enos_vault_init.cluster.vault_addr
    unseal_keys = [enos_vault_init.cluster.unseal_keys_hex[0], var.secrets.key]
  }
  resource "enos_boundary_init" "database" {
    bin_path    = "/opt/bin"
    config_path = "/etc/boundary"
    license     = var.secrets.boundary
  }
  resource "enos_boundary_start" "controller" {
    bin_path    = enos_boundary_init.database.bin_path
    config_path = "/etc/boundary"
    license     = var.secrets.boundary
  }`;

describeEachCli("the services' secrets", (cli) => {
  it.runIf(canHost)("reach no log, diagnostic or command line, through successes and failures", async () => {
    const { host } = await hostForTest();
    host.write("/etc/boundary/boundary.hcl", "controller {}");
    const names = ["token", "consul", "vault", "variable", "key", "boundary"];
    const secrets = Object.fromEntries(names.map((name) => [name, secretMarker(name)]));
    const tf = await workspaceForTest(cli, {
      variables: { secrets: JSON.stringify(secrets) },
      env: { TF_LOG: "trace" },
    });
    await tf.write(providerBlock({ ssh: host.transport }) + everySecret);

    // The plan is left out, in which Terraform shows `environment`, as it does with the origin.
    const { stdout, stderr } = await tf.run(apply);
    const applied = stdout.slice(stdout.indexOf("Creating..."));
    expect([stderr.match(/^Error: /gm).length, applied.match(/Creation complete/g).length]).toEqual([3, 4]);
    const made = host.run("cat /var/tmp/vault/keys /var/tmp/database").split("\n");
    const commands = host.run("cat /run/sudo.log /var/tmp/vault/commands");
    assertNoSecrets([...Object.values(secrets), ...made], { logs: tf.logs, applied, stderr, commands });
  });
});
