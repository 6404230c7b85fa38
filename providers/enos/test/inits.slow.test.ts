// What Terraform can do to an init, none of which may lose its secrets or run it again.
import { expect, it } from "vitest";
import { describeWith } from "../../../test/support/tools.js";
import { eventually } from "./fixtures/api.js";
import { providerBlock, workspaceForTest } from "./fixtures/harness.js";
import { canHost, type Host } from "./fixtures/host.js";
import { hostForTest, records, vaultAccess } from "./fixtures/hosts.js";

const vault = (more = "") => `resource "enos_vault_init" "it" {
  bin_path   = "${vaultAccess.bin_path}"
  vault_addr = "${vaultAccess.vault_addr}"
  ${more}
}`;
const boundary = `resource "enos_boundary_init" "it" {
  bin_path    = "/opt/bin"
  config_path = "/etc/boundary"
}`;
const rootToken = (host: Host) => `hvs.${host.read("/var/tmp/vault/keys").split("\n")[2]}`;
const apply = ["apply", "-auto-approve", "-no-color"];

describeWith(["terraform", "sshd"], "an init", (cli) => {
  async function setUp() {
    const { host } = await hostForTest();
    host.write("/etc/boundary/boundary.hcl", "controller {}");
    return { host, tf: await workspaceForTest(cli), provider: providerBlock({ ssh: host.transport }) };
  }

  it.runIf(canHost)("has its keys collected after the provider is killed", async () => {
    const { host, tf, provider } = await setUp();
    host.run("mkdir -m 777 /var/tmp/vault; : >/var/tmp/vault/hold");
    await tf.write(provider + vault());
    const running = await tf.start(apply);
    await eventually(() => expect(host.read("/var/tmp/vault/keys")).toMatch(/(.+\n){3}/));
    await running.killProviders();
    expect((await running.result).code).not.toBe(0);
    host.run("rm /var/tmp/vault/hold");

    expect(await tf.run(apply)).toMatchObject({ code: 0 });
    expect((await tf.state("enos_vault_init.it")).root_token).toBe(rootToken(host));
    expect([host.read("/var/tmp/vault/inits"), records(host)]).toEqual(["init\n", ""]);
  });

  it.runIf(canHost)(
    "passes its secrets through a replacement that fails, to one at another address",
    async () => {
      const { host, tf, provider } = await setUp();
      const both = `${provider}${vault()}\n${boundary}`;
      await tf.apply(both);
      await tf.write(both.replaceAll("/opt/bin", "/opt/absent"));
      const failed = await tf.run([
        ...apply,
        "-replace=enos_vault_init.it",
        "-replace=enos_boundary_init.it",
      ]);
      expect(failed.stderr).toContain("/opt/absent");

      const moved = both
        .replace('http://127.0.0.1:8200"', 'http://localhost:8200"\nroot_token = "hvs.rotated"')
        .replace('"/etc/boundary"', '"/etc/boundary/"');
      expect(Object.values(await tf.apply(moved))).toEqual(["replace", "replace"]);
      expect(await tf.state("enos_vault_init.it")).toMatchObject({
        root_token: "hvs.rotated",
        unseal_keys_hex: host.read("/var/tmp/vault/keys").split("\n", 2),
      });
      expect((await tf.state("enos_boundary_init.it")).auth_password).toBe(
        host.read("/var/tmp/database").trim(),
      );
    },
  );

  it.runIf(canHost)("keeps its secrets when it is replaced, in either order", async () => {
    const { host, tf, provider } = await setUp();
    await tf.apply(`${provider}${vault()}\n${boundary}`);
    const before = [await tf.state("enos_vault_init.it"), await tf.state("enos_boundary_init.it")];
    const replace = [...apply, "-replace=enos_vault_init.it"];
    expect(await tf.run([...replace, "-replace=enos_boundary_init.it"])).toMatchObject({ code: 0 });
    expect([await tf.state("enos_vault_init.it"), await tf.state("enos_boundary_init.it")]).toEqual(before);

    const successor = vault("lifecycle { create_before_destroy = true }").replace("127.0.0.1", "localhost");
    await tf.write(`${provider}${successor}\n${boundary}`);
    expect((await tf.run(replace)).stderr).toContain("holds the only keys");
    expect((await tf.run(apply)).stderr).toContain("holds the only keys");
    expect((await tf.run(["state", "pull"])).stdout).toContain(rootToken(host));
  });
});
