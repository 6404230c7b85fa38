import { assertNoSecrets, harness } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import plugin from "../../index.js";
import { eventually } from "../../test/fixtures/api.js";
import type { Host } from "../../test/fixtures/host.js";
import { describeOnHost, hostForTest, records, vaultAccess } from "../../test/fixtures/hosts.js";
import { serveRelay } from "../../test/fixtures/relay.js";
import { vaultInit } from "./index.js";

const inits = (host: Host) => host.read("/var/tmp/vault/inits")?.match(/init/g)?.length ?? 0;

/** What the state must hold of the keys that the stand-in made. */
function keysOf(host: Host) {
  const [first, second, token] = host.read("/var/tmp/vault/keys").split("\n");
  return { unseal_keys_hex: [first, second], root_token: `hvs.${token}` };
}

/** Has the next init make its keys, and then wait. */
function hold(host: Host) {
  host.run("mkdir -m 777 /var/tmp/vault; : >/var/tmp/vault/hold");
  return {
    reached: () => eventually(() => expect(host.read("/var/tmp/vault/keys")).toMatch(/(.+\n){3}/)),
    release: () => host.run("rm /var/tmp/vault/hold"),
  };
}

describeOnHost("enos_vault_init", () => {
  it("initialises once, leaves no key on the host, and keeps its keys through every edit", async () => {
    const { host, h } = await hostForTest();
    const init = h.resource(vaultInit);
    const config = { ...vaultAccess, key_shares: 2, pgp_keys: ["/a b", "keybase:c"], consul_auto: false };
    const { state } = await init.apply(config);
    expect(state).toMatchObject({ ...keysOf(host), unseal_keys_shares: 2, recovery_keys_shares: 0 });
    expect(state.recovery_keys_hex).toBeUndefined();
    expect(host.read("/var/tmp/vault/commands")).toContain(
      "operator init -format=json -key-shares=2 -pgp-keys=/a b,keybase:c -consul-auto=false\n",
    );
    expect(records(host)).toBe("");

    const edited = await init.apply({ ...config, key_shares: 5, vault_addr: "http://localhost:8200" });
    expect(edited).toMatchObject({ action: "update", state: keysOf(host) });
    expect(h.warnings.join()).toContain("initialised only once");
    for (const emptied of [{ root_token: "" }, { unseal_keys_hex: [] }])
      await expect(init.plan({ ...config, ...emptied })).rejects.toThrow("would erase the only copy");
    expect(inits(host)).toBe(1);
  });

  it("collects the keys over a new connection when the link is cut", async () => {
    const { host } = await hostForTest();
    const relay = await serveRelay(Number(host.transport.host.split(":")[1]));
    onTestFinished(relay.close);
    const h = harness(plugin, {
      config: { transport: { ssh: { ...host.transport, host: `127.0.0.1:${relay.port}` } } },
    });
    const held = hold(host);
    const applied = h.resource(vaultInit).apply(vaultAccess);
    await held.reached();
    relay.cut();
    held.release();
    expect((await applied).state).toMatchObject(keysOf(host));
    expect([inits(host), records(host)]).toEqual([1, ""]);
  });

  it.each(["a home folder", "none that it can write"])(
    "collects them in the next apply after Ctrl-C, with %s",
    async (home) => {
      const { host, h } = await hostForTest();
      if (home !== "a home folder") host.run("chown root /home/tester");
      const held = hold(host);
      const init = h.resource(vaultInit);
      const stopped = init.apply(vaultAccess).catch(String);
      await held.reached();
      h.interrupt();
      const error = await stopped;
      expect(error).toContain("Apply again to collect that");
      expect(
        host.run("find /home/tester /tmp/.enos-61000 -path '*/.enos*' -perm /077 2>/dev/null || :"),
      ).toBe("");

      const again = init.apply(vaultAccess);
      await eventually(() => expect(h.logs.join()).toContain("It is running"));
      held.release();
      expect((await again).state).toMatchObject(keysOf(host));
      expect([inits(host), records(host)]).toEqual([1, ""]);
      assertNoSecrets(Object.values(keysOf(host)).flat(), { error, logs: h.logs, warnings: h.warnings });
    },
  );

  it("does not initialise again while it has keys that Terraform never got", async () => {
    const { host, h } = await hostForTest();
    const held = hold(host);
    const stopped = h.resource(vaultInit).apply(vaultAccess).catch(String);
    await held.reached();
    h.interrupt();
    await stopped;
    held.release();
    const { root_token } = keysOf(host);
    await eventually(() => host.run("ls /home/tester/.enos/*/status; rm /var/tmp/vault/keys"));

    const error = await h.resource(vaultInit).apply(vaultAccess).catch(String);
    const [, folder] = /Those keys are in (\S+) on/.exec(error);
    expect(host.read(`${folder}/stdout`)).toContain(root_token);
    host.run(`mv ${folder} /run/kept`);
    expect((await h.resource(vaultInit).apply(vaultAccess)).state).toMatchObject(keysOf(host));
  });

  it("removes at the next refresh a record that the apply could not", async () => {
    const { host, h } = await hostForTest();
    host.write("/usr/local/bin/rm", "#!/bin/sh\nexit 1", "755");
    const init = h.resource(vaultInit);
    await init.apply(vaultAccess);
    expect(records(host)).not.toBe("");
    host.run("/bin/rm /usr/local/bin/rm");
    expect(await init.refresh()).toMatchObject(keysOf(host));
    expect(records(host)).toBe("");
  });

  it("runs once for two applies at the same time", async () => {
    const { host, h } = await hostForTest();
    const held = hold(host);
    const both = Promise.allSettled([1, 2].map(() => h.resource(vaultInit).apply(vaultAccess)));
    await held.reached();
    held.release();
    expect((await both).map(({ value }) => value?.state.root_token)).toContain(keysOf(host).root_token);
    expect(inits(host)).toBe(1);
  });

  it("runs nothing where the keys could be lost, and can be tried again after a refusal", async () => {
    const { host, h } = await hostForTest();
    const init = h.resource(vaultInit);
    await expect(init.apply({ ...vaultAccess, root_token: "mine" })).rejects.toThrow("would be lost");
    await expect(init.apply({ ...vaultAccess, bin_path: "absent" })).rejects.toThrow("needs absent");
    host.run("mount -t tmpfs -o size=16k,uid=61000 tmpfs /home/tester");
    await expect(init.apply(vaultAccess)).rejects.toThrow("no room for the result");
    expect(inits(host)).toBe(0);
    host.run("umount /home/tester");

    await expect(init.apply({ ...vaultAccess, key_threshold: 9 })).rejects.toThrow(
      "threshold cannot be larger",
    );
    expect(records(host)).toBe("");
    expect((await init.apply(vaultAccess)).state).toMatchObject(keysOf(host));
  });

  it("has no keys, or the configured ones, for a Vault that something else initialised", async () => {
    const { host, h } = await hostForTest();
    host.run("/opt/bin/vault operator init");
    expect((await h.resource(vaultInit).apply(vaultAccess)).state.root_token).toBe("");
    expect(h.warnings.join()).toContain("has no keys and no root token");
    expect((await h.resource(vaultInit).apply({ ...vaultAccess, ...keysOf(host) })).state).toMatchObject(
      keysOf(host),
    );
    expect(inits(host)).toBe(1);
  });
});
