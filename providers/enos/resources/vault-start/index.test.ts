import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { assertNoSecrets, harness, secretMarker } from "terrasmith/testing";
import { expect, it } from "vitest";
import plugin from "../../index.js";
import { eventually } from "../../test/fixtures/api.js";
import { scratchFolder } from "../../test/fixtures/harness.js";
import {
  describeOnHost,
  expectSoundUnit,
  hasUnitJudge,
  hostForTest,
  starts,
} from "../../test/fixtures/hosts.js";
import { vaultStart } from "./index.js";

const server = { api_addr: "http://127.0.0.1:8200", storage: { type: "raft", retry_join: [] } };
const config = { bin_path: "/opt/bin/vault", config: server };

describeOnHost("enos_vault_start", () => {
  it("writes private files, and restarts only for an edit that changes them", async () => {
    const { host, h } = await hostForTest();
    const start = h.resource(vaultStart);
    const licensed = { ...config, license: "\uFEFFlicense\r\n" };
    expect((await start.apply(licensed)).state.status).toBe(2);
    const files = "/etc/vault.d/vault.* /etc/systemd/system/vault.service";
    expect(host.run(`stat -c '%n %a %U' ${files}; stat -c %U /opt/raft/data`).split("\n")).toEqual([
      "/etc/vault.d/vault.env 640 vault",
      "/etc/vault.d/vault.hcl 640 vault",
      "/etc/vault.d/vault.lic 640 vault",
      "/etc/systemd/system/vault.service 644 root",
      "vault",
    ]);
    expect(host.read("/etc/vault.d/vault.lic")).toBe("license");

    await start.apply({
      ...licensed,
      unit_name: "vault.service",
      username: "vault",
      transport: { ssh: host.transport },
    });
    expect([starts(host, "vault"), h.warnings]).toEqual([1, []]);
    await start.apply({ ...licensed, config: { ...server, log_level: "debug" } });
    expect(starts(host, "vault")).toBe(2);
    expect(h.warnings.join()).toContain("restarts Vault, which seals it");

    await start.apply({ ...licensed, unit_name: "other" });
    expect(host.run("cd /run/units; echo *.pid *.enabled")).toBe("other.pid other.enabled");
  });

  it("keeps users' text as text, and leaves an account that exists as it is", async () => {
    const { host, h } = await hostForTest();
    const text = "a\"b'c\\ $HOME `id` %n\nB=2\r\né";
    host.run("mkdir '/opt/a %n $b'; cp /opt/bin/vault '/opt/a %n $b'");
    const odd = { bin_path: "/opt/a %n $b/vault", config_dir: '/etc/%h $HOME "x";', username: "tester" };
    await h.resource(vaultStart).apply({ ...config, ...odd, environment: { A: text, C: undefined } });
    const variables = () => host.read(`/proc/${host.run("cat /run/units/vault.pid")}/environ`).split("\0");
    await eventually(() => expect(variables()).toContain(`A=${text}`));
    await eventually(() =>
      expect(host.read("/var/tmp/vault/commands")).toContain(`-config ${odd.config_dir}/vault.hcl`),
    );
    expect(host.run("getent passwd tester")).toMatch(/:\/home\/tester:\/bin\/sh$/);
    if (hasUnitJudge) expectSoundUnit(host, "vault");
  });

  it("shows and saves the journal of a failed start, and starts again when the edit is undone", async () => {
    const folder = scratchFolder();
    const { host, h } = await hostForTest({ debug_data_root_dir: folder });
    const start = h.resource(vaultStart);
    const named = { ...config, unit_name: "safe" };
    await start.apply(named);
    host.write("/var/tmp/vault/down", "");
    const token = secretMarker("broken");
    const seal = { type: "transit", attributes: { token } };
    const error = await start.apply({ ...named, config: { ...server, seal } }).catch(String);
    expect(error).toMatch(/safe on .* started, and then stopped.*error loading configuration/s);
    assertNoSecrets([token], { error, sudo: host.read("/run/sudo.log") });
    expect(readdirSync(folder)).toEqual(["safe_127.0.0.1.log"]);
    expect(readFileSync(join(folder, "safe_127.0.0.1.log"), "utf8")).toContain("Vault server started!");

    host.run("rm /var/tmp/vault/down");
    expect((await start.apply(named)).action).toBe("update");
    expect(host.read("/etc/vault.d/vault.hcl")).not.toContain("seal");
  });

  it("is not done with a restart until an automatic seal has opened", async () => {
    const { host, h } = await hostForTest();
    const start = h.resource(vaultStart);
    await start.apply(config);
    host.run("mkdir -p -m 777 /var/tmp/vault; cd /var/tmp/vault; : >keys; echo transit >seal");
    const edited = start.apply({ ...config, config: { ...server, log_level: "debug" } });
    await eventually(() => expect(h.logs.join()).toContain("Its transit seal is closed"));
    await eventually(() => expect(host.read("/run/units/vault.log").match(/started/g)).toHaveLength(2));
    host.write("/var/tmp/vault/unsealed", "");
    expect((await edited).state.status).toBe(0);
  });

  it("touches nothing that runs when the program or the unit is missing", async () => {
    const { host, h } = await hostForTest();
    const start = h.resource(vaultStart);
    await expect(start.apply({ ...config, manage_service: false })).rejects.toThrow(
      "There is no unit vault.service",
    );
    await start.apply(config);
    await expect(start.apply({ ...config, bin_path: "/opt/absent" })).rejects.toThrow("needs /opt/absent");
    expect([(await start.plan(config)).action, starts(host, "vault")]).toEqual(["none", 1]);

    const unit = `${host.read("/etc/systemd/system/vault.service")}# The package's\n`;
    host.write("/etc/systemd/system/vault.service", unit);
    await start.apply({ ...config, manage_service: false });
    expect([host.read("/etc/systemd/system/vault.service"), starts(host, "vault")]).toEqual([unit, 2]);
  });
});

it.each([
  [{ bin_path: "/opt/vault\nExecStartPre=/bin/true" }, "one line"],
  [{ bin_path: "-/opt/vault" }, "absolute path"],
  [{ unit_name: "../vault" }, "name of a unit"],
  [{ config_mode: "both" }, '"file" or "env"'],
  [{ environment: { "A=B": "c" } }, "must have names"],
  [{ config: { ...server, listener: { type: "tcp", address: ":8200" } } }, "config.listener.address"],
  [{ config: { ...server, storage: { type: "raft", retry_join: "a" } } }, "a list of objects"],
  [{ config: { ...server, telemetry: "on" } }, "must be an object"],
])("enos_vault_start refuses %j", async (edit, problem) => {
  await expect(
    harness(plugin)
      .resource(vaultStart)
      .plan({ ...config, ...edit }),
  ).rejects.toThrow(problem);
});
