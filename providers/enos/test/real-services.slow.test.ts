// Real Vault and Consul over a real sshd, on throwaway hosts that share a private loopback interface.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertNoSecrets, secretMarker } from "terrasmith/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { describeWith } from "../../../test/support/tools.js";
import { bundleInstall } from "../resources/bundle-install.js";
import { consulStart } from "../resources/consul-start.js";
import { vaultInit } from "../resources/vault-init/index.js";
import { vaultStart } from "../resources/vault-start/index.js";
import { vaultUnseal } from "../resources/vault-unseal.js";
import { scratchFolder, workspaceForTest } from "./fixtures/harness.js";
import { canHost, privateNetwork } from "./fixtures/host.js";
import {
  expectSoundUnit,
  hasUnitJudge,
  hostForTest,
  records,
  starts,
  vaultAccess,
  zipOf,
} from "./fixtures/hosts.js";

async function network() {
  const made = await privateNetwork();
  onTestFinished(made.close);
  return made;
}

const cluster = `
  variable "hosts" { type = list(map(string)) }
  variable "bundle" {}
  variable "note" {}
  variable "secret" {}
  locals { addresses = [for index in range(3) : "127.0.0.1\${index}"] }

  resource "enos_bundle_install" "vault" {
    count       = 3
    path        = var.bundle
    destination = "/opt/vault/bin"
    transport   = { ssh = var.hosts[count.index] }
  }
  resource "enos_vault_start" "node" {
    count       = 3
    bin_path    = "\${enos_bundle_install.vault[count.index].destination}/vault"
    config_mode = count.index == 2 ? "env" : "file"
    environment = { VAULT_DISABLE_MLOCK = "true", SECRET = var.secret }
    config = {
      api_addr     = "http://\${local.addresses[count.index]}:8200"
      cluster_addr = "http://\${local.addresses[count.index]}:8201"
      listener = {
        type                    = "tcp"
        attributes              = { address = "\${local.addresses[count.index]}:8200", tls_disable = true }
        custom_response_headers = { default = { "X-Note" = ["a"] } }
      }
      storage = {
        type       = "raft"
        attributes = { node_id = "n\${count.index}", path = "/srv/\${var.note}", performance_multiplier = 1 }
        retry_join = [for address in local.addresses : { leader_api_addr = "http://\${address}:8200" }]
      }
      seal = { type = "shamir", attributes = null }
    }
    transport = { ssh = var.hosts[count.index] }
    lifecycle { replace_triggered_by = [enos_bundle_install.vault[count.index]] }
  }
  resource "enos_vault_init" "cluster" {
    bin_path      = enos_vault_start.node[0].bin_path
    vault_addr    = enos_vault_start.node[0].config.api_addr
    key_shares    = 5
    key_threshold = 3
    transport     = { ssh = var.hosts[0] }
  }
  resource "enos_vault_unseal" "node" {
    count       = 3
    bin_path    = enos_vault_start.node[count.index].bin_path
    vault_addr  = enos_vault_start.node[count.index].config.api_addr
    unseal_keys = count.index == 1 ? enos_vault_init.cluster.unseal_keys_b64 : enos_vault_init.cluster.unseal_keys_hex
    transport   = { ssh = var.hosts[count.index] }
    lifecycle { replace_triggered_by = [enos_vault_start.node[count.index]] }
  }`;

describeWith(["terraform", "old-vault", "vault"], "a Raft cluster of three", (cli, ...programs) => {
  it.runIf(canHost)(
    "is installed, started, initialised, unsealed and upgraded",
    { timeout: 600_000 },
    async () => {
      const shared = await network();
      const options = (name) => ({ name, network: shared, programs });
      const hosts = await Promise.all(
        ["a", "b", "c"].map(async (name) => (await hostForTest({}, options(name))).host),
      );
      const folder = scratchFolder();
      // Vault is 400 MB, so each bundle holds a launcher for it, which notes its arguments.
      const [oldBundle, newBundle] = programs.map((program, index) => {
        for (const host of hosts)
          host.run(`: >/opt/vault-${index}; mount --bind ${program} /opt/vault-${index}`);
        const launcher = `#!/bin/sh\numask 0; echo "$*" >>/var/tmp/commands-$(id -u); umask 022\nexec /opt/vault-${index} "$@"\n`;
        writeFileSync(join(folder, `${index}.zip`), zipOf({ vault: launcher }));
        return join(folder, `${index}.zip`);
      });
      const [note, secret] = [' "${a} %{b} \\ é', secretMarker("variable")];
      const variables = {
        hosts: JSON.stringify(hosts.map(({ transport }) => transport)),
        bundle: oldBundle,
        note,
        secret,
      };
      const tf = await workspaceForTest(cli, { variables, env: { TF_LOG_PROVIDER: "trace" } });
      await tf.apply(cluster);

      const keys = await tf.state("enos_vault_init.cluster");
      const vault = (index: number, command: string) => {
        const settings = `VAULT_FORMAT=json VAULT_ADDR=http://127.0.0.1${index}:8200 VAULT_TOKEN=$(cat)`;
        return JSON.parse(
          hosts[index].run(`${settings} /opt/vault/bin/vault ${command}`, keys.root_token) || "{}",
        );
      };
      const elected = <T>(look: () => T) => vi.waitFor(look, { timeout: 120_000, interval: 1000 });
      await elected(() => {
        const { servers } = vault(0, "operator raft list-peers").data.config;
        expect(servers.map(({ node_id, voter }) => [node_id, voter]).sort()).toEqual(
          [0, 1, 2].map((n) => [`n${n}`, true]),
        );
      });
      expect(hosts[0].read(`/srv/${note}/vault.db`)).toBeDefined();
      vault(0, "write cubbyhole/kept value=before");
      if (hasUnitJudge) expectSoundUnit(hosts[0], "vault");

      tf.env.TF_VAR_bundle = newBundle;
      expect(Object.keys(await tf.apply())).not.toContain("enos_vault_init.cluster");
      for (const index of [0, 1, 2]) {
        expect(vault(index, "status")).toMatchObject({
          sealed: false,
          version: expect.stringMatching(/^[2-9]\./),
        });
        await elected(() => expect(vault(index, "read cubbyhole/kept").data).toEqual({ value: "before" }));
      }
      expect(await tf.state("enos_vault_init.cluster")).toEqual(keys);
      expect(hosts.map((host) => [starts(host, "vault"), records(host)])).toEqual(Array(3).fill([2, ""]));

      // A node that restarts by itself is sealed, until the next apply.
      hosts[1].run("systemctl restart vault");
      await elected(() => vault(1, "status || [ $? = 2 ]"));
      expect(await tf.apply()).toEqual({ "enos_vault_unseal.node[1]": "update" });

      const commands = hosts.map((host) => host.run("cat /var/tmp/commands-* /run/sudo.log"));
      expect(commands.join().match(/operator init/g)).toHaveLength(1);
      const made = [...keys.unseal_keys_hex, ...keys.unseal_keys_b64, keys.root_token];
      assertNoSecrets([...made, secret], { commands, logs: tf.logs });
    },
  );
});

describeWith(["vault"], "a Vault with a transit seal", (program) => {
  it.runIf(canHost)("is configured by variables, gives recovery keys, and unseals itself", async () => {
    const { host, h } = await hostForTest({}, { network: await network(), programs: [program] });
    const token = `${secretMarker("token")}"$a\\`;
    const address = "http://127.0.0.1:8300";
    host.run(`mount --bind ${program} /opt/bin/vault`);
    const dev = "/opt/bin/vault server -dev -dev-no-store-token -dev-listen-address=127.0.0.1:8300";
    host.run(`token=$(cat); VAULT_DEV_ROOT_TOKEN_ID=$token ${dev} >/dev/null 2>&1 &`, token);
    const transit = `VAULT_ADDR=${address} VAULT_TOKEN=$(cat) /opt/bin/vault secrets enable transit`;
    await vi.waitFor(() => host.run(transit, token), { timeout: 60_000, interval: 1000 });

    const config = {
      api_addr: vaultAccess.vault_addr,
      listener: { type: "tcp", attributes: { address: "127.0.0.1:8200", tls_disable: true } },
      storage: { type: "inmem" },
      seal: { type: "transit", attributes: { address, token, key_name: "seal", mount_path: "transit" } },
    };
    const environment = { VAULT_DISABLE_MLOCK: "true" };
    await h
      .resource(vaultStart)
      .apply({ bin_path: vaultAccess.bin_path, config_mode: "env", config, environment });
    const { state } = await h
      .resource(vaultInit)
      .apply({ ...vaultAccess, recovery_shares: 3, recovery_threshold: 2 });
    expect([state.recovery_keys_hex.length, state.unseal_keys_hex]).toEqual([3, undefined]);
    expect((await h.resource(vaultUnseal).apply({ ...vaultAccess, seal_type: "transit" })).state.sealed).toBe(
      false,
    );
    await expect(h.resource(vaultUnseal).apply({ ...vaultAccess, seal_type: "shamir" })).rejects.toThrow(
      "seal is transit",
    );
  });
});

describeWith(["consul"], "a Consul server", (program) => {
  it.runIf(canHost)(
    "is installed and started, refuses a wrong setting, and keeps its data over a restart",
    async () => {
      const { host, h } = await hostForTest({}, { network: await network() });
      const path = join(scratchFolder(), "consul.zip");
      writeFileSync(path, zipOf({ consul: [readFileSync(program), { level: 0 }] }));
      await h.resource(bundleInstall).apply({ path, destination: "/opt/consul/bin" });

      const bin_path = "/opt/consul/bin/consul";
      const server = { server: true, bootstrap_expect: 1, bind_addr: "127.0.0.1", retry_join: [] };
      const start = h.resource(consulStart);
      await start.apply({ bin_path, config: server });
      host.run(`${bin_path} kv put kept before`);
      if (hasUnitJudge) expectSoundUnit(host, "consul");

      await expect(start.apply({ bin_path, config: { ...server, datacenter: 'dc"\\${' } })).rejects.toThrow(
        /datacenter.*alphanumeric|Please use only/is,
      );
      await start.apply({ bin_path, config: { ...server, log_level: "debug" } });
      expect([host.run(`${bin_path} kv get kept`), starts(host, "consul")]).toEqual(["before", 2]);
    },
  );
});
