// What Terraform can do to an init, none of which may lose its secrets or run it again.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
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
const boundaryWith = (more: string) => `resource "enos_boundary_init" "it" {
  bin_path    = "/opt/bin"
  config_path = "/etc/boundary"
  ${more}
}`;
const boundary = boundaryWith("");
const rootToken = (host: Host) => `hvs.${host.read("/var/tmp/vault/keys").split("\n")[2]}`;
const apply = ["apply", "-auto-approve", "-no-color"];

/** Both inits, and a step that they are replaced with, whose create comes between their destroy and theirs. */
function afterStep(command: string): string {
  const follows = "lifecycle { replace_triggered_by = [terraform_data.step] }";
  return `${vault(follows)}\n${boundaryWith(follows)}
resource "terraform_data" "step" {
  triggers_replace = "${command}"
  provisioner "local-exec" { command = "${command}" }
}`;
}

const both = (tf) => Promise.all([tf.state("enos_vault_init.it"), tf.state("enos_boundary_init.it")]);

function filesAside(tf): string[] {
  const folder = join(tf.dir, ".terraform", "enos");
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

const tokensAside = (tf) =>
  filesAside(tf).map((file) => JSON.parse(readFileSync(file, "utf8")).result.root_token);

describeWith(["terraform", "sshd"], "an init on terraform", suite);
describeWith(["tofu", "sshd"], "an init on tofu", suite);

function suite(cli: string): void {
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
      const inits = `${provider}${vault()}\n${boundary}`;
      await tf.apply(inits);
      await tf.write(inits.replaceAll("/opt/bin", "/opt/absent"));
      const failed = await tf.run([
        ...apply,
        "-replace=enos_vault_init.it",
        "-replace=enos_boundary_init.it",
      ]);
      expect(failed.stderr).toContain("/opt/absent");

      const moved = inits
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
      expect(filesAside(tf)).toEqual([]);
    },
  );

  it.runIf(canHost)(
    "keeps its secrets when a replacement stops between its destroy and its create",
    async () => {
      const { tf, provider } = await setUp();
      await tf.apply(provider + afterStep("true"));
      const before = await both(tf);
      await tf.write(provider + afterStep("false"));
      expect((await tf.run(apply)).code).toBe(1);
      expect((await tf.run(["state", "list"])).stdout).toBe("terraform_data.step\n");
      expect(filesAside(tf).map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600]);

      await tf.apply(provider + afterStep("true"));
      expect(await both(tf)).toEqual(before);
      expect(filesAside(tf)).toEqual([]);
      await tf.destroy();
      expect(filesAside(tf)).toEqual([]);
    },
  );

  it.runIf(canHost)("names the file with the keys that a server at another address may need", async () => {
    const { host, tf, provider } = await setUp();
    await tf.apply(provider + afterStep("true"));
    await tf.write(provider + afterStep("false"));
    await tf.run(apply);
    await tf.write(provider + afterStep("true").replace("127.0.0.1:8200", "localhost:8200"));
    const { stdout } = await tf.run(apply);
    const [file, ...others] = filesAside(tf);
    expect(others).toEqual([]);
    expect(stdout).toContain(file);
    expect(stdout).not.toContain(rootToken(host));
    expect(JSON.parse(readFileSync(file, "utf8"))).toMatchObject({
      name: expect.stringContaining("127.0.0.1:8200"),
      result: { root_token: rootToken(host) },
    });
  });

  it.runIf(canHost)("keeps the keys of each server that had its name, and guesses at none", async () => {
    const { host, tf, provider } = await setUp();
    await tf.apply(provider + vault());
    const first = rootToken(host);
    host.run("rm /var/tmp/vault/keys");
    expect((await tf.run([...apply, "-replace=enos_vault_init.it"])).stdout).toContain(filesAside(tf)[0]);
    const second = rootToken(host);
    expect((await tf.state("enos_vault_init.it")).root_token).toBe(second);
    expect(tokensAside(tf)).toEqual([first]);

    await tf.run([...apply, "-replace=enos_vault_init.it"]);
    expect((await tf.state("enos_vault_init.it")).root_token).toBe(second);
    expect(tokensAside(tf)).toEqual([first]);

    await tf.apply(provider + afterStep("true"));
    await tf.write(provider + afterStep("false"));
    await tf.run(apply);
    await tf.apply(provider + afterStep("true"));
    expect((await tf.state("enos_vault_init.it")).root_token).toBe("");
    expect(tokensAside(tf).sort()).toEqual([first, second].sort());
  });

  it.runIf(canHost)("keeps its old keys when a replacement fails and then initialises anew", async () => {
    const { host, tf, provider } = await setUp();
    await tf.apply(provider + vault());
    const old = rootToken(host);
    await tf.write(provider + vault().replace("/opt/bin", "/opt/absent"));
    expect((await tf.run([...apply, "-replace=enos_vault_init.it"])).code).toBe(1);
    host.run("rm /var/tmp/vault/keys");
    await tf.apply(provider + vault());
    expect((await tf.state("enos_vault_init.it")).root_token).not.toBe(old);
    expect(tokensAside(tf)).toEqual([old]);
  });

  it.runIf(canHost)("is not replaced if its keys cannot be set aside", async () => {
    const { host, tf, provider } = await setUp();
    await tf.apply(provider + vault());
    writeFileSync(join(tf.dir, ".terraform", "enos"), "");
    expect((await tf.run([...apply, "-replace=enos_vault_init.it"])).stderr).toContain(
      "could not be set aside",
    );
    expect((await tf.state("enos_vault_init.it")).root_token).toBe(rootToken(host));
  });

  it.runIf(canHost)("keeps its secrets when it is replaced, in either order", async () => {
    const { host, tf, provider } = await setUp();
    await tf.apply(`${provider}${vault()}\n${boundary}`);
    const before = await both(tf);
    const replace = [...apply, "-replace=enos_vault_init.it"];
    expect(await tf.run([...replace, "-replace=enos_boundary_init.it"])).toMatchObject({ code: 0 });
    expect(await both(tf)).toEqual(before);

    const successor = vault("lifecycle { create_before_destroy = true }").replace("127.0.0.1", "localhost");
    await tf.write(`${provider}${successor}\n${boundary}`);
    expect((await tf.run(replace)).stderr).toContain("holds the only keys");
    expect((await tf.run(apply)).stderr).toContain("holds the only keys");
    expect((await tf.run(["state", "pull"])).stdout).toContain(rootToken(host));
  });
}
