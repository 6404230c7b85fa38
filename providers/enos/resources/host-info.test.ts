import { hostname, machine, release } from "node:os";
import { Unknown } from "terrasmith";
import { harness } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import { describeEachCli, describeSlowWith, describeWith } from "../../../test/support/tools.js";
import plugin from "../index.js";
import { sshdForTest } from "../test/fixtures/api.js";
import { providerBlock, workspaceForTest } from "../test/fixtures/harness.js";
import { serveRelay } from "../test/fixtures/relay.js";
import { isIsolated } from "../test/fixtures/sshd.js";
import { hostInfo } from "./host-info.js";

describeEachCli("enos_host_info", (cli) => {
  it("reads a host, sees drift, and outlives the host", { tags: ["slow"] }, async () => {
    const sshd = await sshdForTest();
    const { host, ...login } = sshd.transport;
    const tf = await workspaceForTest(cli);
    const hcl = `${providerBlock({ ssh: { ...login, host: "127.0.0.1:1" } })}
      resource "terraform_data" "machine" { input = "${host}" }
      resource "enos_host_info" "web" {
        transport = { ssh = { host = terraform_data.machine.output, passphrase = null } }
      }`;
    expect(await tf.apply(hcl)).toMatchObject({ "enos_host_info.web": "create" });
    const state = await tf.state("enos_host_info.web");
    expect(state).toMatchObject({
      id: "static",
      arch: { x86_64: "amd64", aarch64: "arm64" }[machine()] ?? machine(),
      hostname: hostname(),
      platform: process.platform,
      platform_version: release(),
    });
    expect(state.transport).toEqual({ ssh: { host, passphrase: null } });

    sshd.install("uname", "echo changed");
    expect(await tf.refresh()).toEqual({ "enos_host_info.web": "update" });

    await sshd.close();
    expect(await tf.refresh()).toEqual({});
    expect(tf.warnings.join()).toMatch(/stored facts were kept.*ECONNREFUSED/s);
    expect(await tf.state("enos_host_info.web")).toMatchObject({ hostname: "changed" });
    expect(await tf.destroy()).toMatchObject({ "enos_host_info.web": "delete" });
  });
});

describeSlowWith(["terraform", "sshd"], "enos_host_info under Terraform", (cli) => {
  it.for([
    [10, 1],
    [60, 6],
  ])("serves 60 resources at -parallelism=%i on at most %i connections", async ([parallelism, most]) => {
    const sshd = await sshdForTest();
    const tf = await workspaceForTest(cli);
    await tf.write(
      `${providerBlock({ ssh: sshd.transport })} resource "enos_host_info" "all" { count = 60 }`,
    );
    expect(await tf.run(["apply", "-auto-approve", `-parallelism=${parallelism}`])).toMatchObject({
      code: 0,
    });
    expect(sshd.count("Accepted publickey")).toBeLessThanOrEqual(most);
    expect(sshd.count("Starting session")).toBe(60);
  });

  it("takes a transport that is a map or wholly unknown, and names a setting that it does not have", async () => {
    const sshd = await sshdForTest();
    const tf = await workspaceForTest(cli);
    const provider = providerBlock({ ssh: { ...sshd.transport, host: "127.0.0.1" } });
    await tf.apply(`${provider}
      resource "terraform_data" "later" { input = { ssh = { port = ${sshd.port} } } }
      resource "enos_host_info" "unknown" { transport = terraform_data.later.output }
      resource "enos_host_info" "map" { transport = tomap({ ssh = tomap({ port = "${sshd.port}" }) }) }`);
    expect(await tf.refresh()).toEqual({});
    const typo = 'resource "enos_host_info" "typo" { transport = { ssh = { hostname = "a" }, winrm = {} } }';
    await expect(tf.plan(typo)).rejects.toThrow("the choices are host, port, user");
  });

  it("plans while the provider's transport is unknown, because the host is being replaced", async () => {
    const sshd = await sshdForTest();
    const tf = await workspaceForTest(cli);
    const hcl = (generation: number) => `
      resource "terraform_data" "machine" {
        input            = ${JSON.stringify(sshd.transport)}
        triggers_replace = ${generation}
      }
      provider "enos" { transport = { ssh = terraform_data.machine.output } }
      resource "enos_host_info" "web" {}`;
    await tf.apply(hcl(1));
    expect(await tf.plan(hcl(2))).toEqual({ "terraform_data.machine": "replace" });
    expect(tf.warnings.join()).toContain("enos_host_info was not refreshed");
  });
});

describeWith(["sshd"], "enos_host_info", () => {
  it("fails at create when the host is unreachable, and stores nothing", async () => {
    const sshd = await sshdForTest();
    await sshd.close();
    const info = harness(plugin).resource(hostInfo);
    const ssh = { ...sshd.transport, connect_timeout: "1s" };
    await expect(info.apply({ transport: { ssh } })).rejects.toThrow(/Could not log in.*ECONNREFUSED/);
    expect(info.state).toBeUndefined();
  });

  it("takes another host's facts in place, and warns of those it lacks", async () => {
    const [first, second] = await Promise.all([sshdForTest(), sshdForTest()]);
    second.install("uname", '[ "$1" != -r ] && echo second');
    const h = harness(plugin);
    const info = h.resource(hostInfo);
    await info.apply({ transport: { ssh: first.transport } });
    expect(await info.apply({ transport: { ssh: second.transport } })).toMatchObject({
      action: "update",
      state: { hostname: "second", platform_version: "" },
    });
    expect(h.warnings.join()).toMatch(/they are empty: .*platform_version/);
  });

  it("keeps the facts and warns when the key is refused or its file is gone", async () => {
    const sshd = await sshdForTest();
    const relay = await serveRelay(sshd.port);
    onTestFinished(relay.close);
    const h = harness(plugin);
    const info = h.resource(hostInfo);
    const ssh = { host: "127.0.0.1", port: relay.port, user: sshd.user, private_key_path: sshd.keyFile };
    const { state } = await info.apply({ transport: { ssh } });

    sshd.authorize();
    relay.cut();
    await info.refresh();
    await sshd.close();
    await info.refresh();
    expect(info.state).toEqual(state);
    expect(h.warnings.join()).toMatch(/accepted no key.*Could not read private_key_path/s);
  });

  it.runIf(isIsolated)("reads /usr/lib/os-release when /etc has none", async () => {
    const mounts = [
      'etc=$dir/etc; mkdir "$etc"; cp -L /etc/passwd /etc/group "$etc"',
      'printf "ID=vendor\\nVERSION_ID=7" >"$etc/vendor"; mount --bind "$etc/vendor" /usr/lib/os-release',
      'mount --bind "$etc" /etc',
    ];
    const sshd = await sshdForTest({ mounts });
    const { state } = await harness(plugin)
      .resource(hostInfo)
      .apply({ transport: { ssh: sshd.transport } });
    expect(state).toMatchObject({ distro: "vendor", distro_version: "7" });
  });
});

describeWith(["sshd"], "enos_host_info with an unknown debug folder", () => {
  it("is refreshed all the same", async () => {
    const sshd = await sshdForTest();
    const config = { transport: { ssh: sshd.transport }, debug_data_root_dir: Unknown };
    const host = harness(plugin, { config }).resource(hostInfo);
    await host.restore({ id: "static", hostname: "stale" });
    expect(await host.refresh()).toMatchObject({ hostname: hostname() });
  });
});
