import { assertNoSecrets, secretMarker } from "terrasmith/testing";
import { expect, it } from "vitest";
import { describeOnHost, hostForTest, vaultAccess } from "../test/fixtures/hosts.js";
import { vaultUnseal } from "./vault-unseal.js";

async function initialised() {
  const { host, h } = await hostForTest();
  const { unseal_keys_hex: keys } = JSON.parse(host.run("/opt/bin/vault operator init"));
  return { host, h, keys, isOpen: () => host.read("/var/tmp/vault/unsealed") !== undefined };
}

describeOnHost("enos_vault_unseal", () => {
  it("unseals past what an earlier attempt left, and again after a restart", async () => {
    const { host, h, keys, isOpen } = await initialised();
    host.write("/var/tmp/vault/given", "wrong\n", "666");
    const unseal = h.resource(vaultUnseal);
    const config = {
      ...vaultAccess,
      seal_type: "Shamir",
      unseal_keys: [keys[0], ` ${keys[0]}`, `${keys[1]}\r\n`],
    };
    await unseal.apply(config);
    expect(isOpen()).toBe(true);

    host.run("rm /var/tmp/vault/unsealed");
    expect((await unseal.apply(config)).action).toBe("update");
    expect(isOpen()).toBe(true);
    assertNoSecrets(keys, { commands: host.read("/var/tmp/vault/commands") });

    host.write("/var/tmp/vault/down", "");
    expect((await unseal.plan(config)).action).toBe("none");
    expect(h.warnings.join()).toContain("The stored seal status was kept");
  });

  it("says what is wrong with its keys, without showing one", async () => {
    const { h, keys, isOpen } = await initialised();
    const wrong = secretMarker("key");
    const apply = (more) =>
      h
        .resource(vaultUnseal)
        .apply({ ...vaultAccess, ...more })
        .catch(String);
    expect(await apply({})).toContain("needs 2 different keys, and was given 0");
    const error = await apply({ unseal_keys: [keys[0], wrong] });
    expect(error).toContain("invalid key");
    assertNoSecrets([wrong, ...keys], { error });
    expect(await apply({ seal_type: "awskms", timeouts: { create: "3s" } })).toMatch(
      /Timed out.*waiting for Vault/is,
    );
    expect(isOpen()).toBe(false);
  });
});
