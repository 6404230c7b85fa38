import { createHash } from "node:crypto";
import { Unknown } from "terrasmith";
import { harness } from "terrasmith/testing";
import { describe, expect, it, vi } from "vitest";
import plugin from "../../index.js";
import { certify } from "../../simulator/pki.js";
import { failure, lab, skipPauses } from "../../test/fixtures/lab.js";
import { parsed } from "../../test/fixtures/talosctl.js";
import { machineConfigurationApply } from "./index.js";

const LIVE = "machine: {nodeLabels: {a: b}}";
const NEEDS_REBOOT = "machine: {env: {A: b}}";
const timeouts = { create: "20s" };

async function setUp({ blank = false, minor = 12 } = {}) {
  const opened = await lab();
  const input = opened.config("controlplane");
  const node = await opened.site.addNode({ minor, config: blank ? undefined : input });
  const h = harness(plugin);
  const settings = {
    node: node.endpoint,
    client_configuration: opened.encoded,
    machine_configuration_input: input,
  };
  return { ...opened, h, node, input, settings, applied: h.resource(machineConfigurationApply) };
}

describe("in maintenance mode", () => {
  it.each([
    [2, "auto"],
    [12, "staged"],
    [12, "staged_if_needing_reboot"],
    [13, "no_reboot"],
  ])("Talos 1.%i takes its configuration at once, with apply_mode %s", async (minor, apply_mode) => {
    const { site, node, input, settings, applied } = await setUp({ blank: true, minor });
    const { state } = await applied.apply({ ...settings, apply_mode });
    expect([node.history, node.config?.text]).toEqual([["apply REBOOT"], input]);
    expect(state).toMatchObject({
      id: "machine_configuration_apply",
      endpoint: node.endpoint,
      machine_configuration: input,
      machine_configuration_hash: createHash("sha256").update(input).digest("hex"),
    });
    expect(site.calls.filter(({ peer }) => peer)).toEqual([]);
  });

  it("an endpoint is not given the configuration of another node", async () => {
    const { node, settings, applied } = await setUp({ blank: true });
    skipPauses();
    const routed = { ...settings, endpoint: node.endpoint, timeouts };
    await expect(applied.apply({ ...routed, node: "192.0.2.9" })).rejects.toThrow(
      "cannot forward to node 192.0.2.9",
    );
    expect(node.history).toEqual([]);
    await applied.apply({ ...routed, node: node.address });
    expect(node.history).toEqual(["apply REBOOT"]);
  });

  it("a configuration that the node cannot parse is sent only once", async () => {
    const { methods, node, settings, applied } = await setUp({ blank: true, minor: 2 });
    await expect(applied.apply({ ...settings, config_patches: [LIVE] })).rejects.toThrow(
      /refused the configuration: .*machine.nodeLabels.*version of Talos/s,
    );
    expect([node.history, methods().filter((name) => name === "ApplyConfiguration").length]).toEqual([[], 1]);
  });

  it("a node that was wiped is configured again by the next change, with a warning", async () => {
    const { h, node, settings, applied } = await setUp();
    await applied.apply(settings);
    node.config = undefined;
    node.reboot();
    await vi.waitUntil(() => node.power === "on", { timeout: 30_000 });
    await applied.apply({ ...settings, config_patches: [LIVE] });
    expect(node.config?.text).toContain("nodeLabels");
    expect(JSON.stringify(h.warnings)).toContain("over unverified TLS");
  });
});

describe("a configured node", () => {
  it("is sent nothing unverified, even when its certificate is not trusted", async () => {
    const { site, node, settings, applied } = await setUp();
    const { encoded } = await lab();
    skipPauses();
    await expect(applied.apply({ ...settings, client_configuration: encoded, timeouts })).rejects.toThrow(
      "Check that the certificate authority",
    );
    expect([node.history, site.calls]).toEqual([[], []]);
  });

  it.each([
    ["auto", LIVE, "NO_REBOOT", "auto"],
    ["auto", NEEDS_REBOOT, "REBOOT", "auto"],
    ["reboot", LIVE, "REBOOT", "reboot"],
    ["no_reboot", LIVE, "NO_REBOOT", "no_reboot"],
    ["staged", LIVE, "STAGED", "staged"],
    ["staged_if_needing_reboot", LIVE, "NO_REBOOT", "auto"],
    ["staged_if_needing_reboot", NEEDS_REBOOT, "STAGED", "staged"],
  ])("with apply_mode %s takes %s as %s", async (apply_mode, patch, wire, resolved) => {
    const { site, node, settings, applied } = await setUp();
    const { state } = await applied.apply({ ...settings, apply_mode, config_patches: [patch, null] });
    expect([node.history, state.resolved_apply_mode]).toEqual([[`apply ${wire}`], resolved]);
    expect((node.staged ?? node.config)?.text).toBe(state.machine_configuration);
    expect(parsed(state.machine_configuration)[0]).toMatchObject(parsed(patch)[0]);
    expect(site.calls.filter(({ peer }) => !peer)).toEqual([]);
  });

  it("is reached through another, and its warnings are shown", async () => {
    const { h, site, config, node, settings, applied } = await setUp();
    const worker = await site.addNode({ config: config("worker") });
    const input = config("worker", { cluster: { allowSchedulingOnMasters: true } });
    await applied.apply({
      ...settings,
      endpoint: node.endpoint,
      node: worker.address,
      machine_configuration_input: input,
    });
    expect([node.history, worker.config?.text]).toEqual([[], input]);
    expect(JSON.stringify(h.warnings)).toContain("allowSchedulingOnMasters is deprecated");
  });

  it("refuses a change without its secrets being shown, and the state stays", async () => {
    const { node, input, settings, applied } = await setUp();
    await applied.apply(settings);
    const patch = "machine: {token: abcdef.0123456789abcdef}";
    const message = await failure(
      applied.apply({ ...settings, apply_mode: "no_reboot", config_patches: [patch] }),
    );
    expect(message).toContain("can't be applied in immediate mode");
    expect(message).not.toContain("0123456789abcdef");
    expect(message).not.toContain(parsed(input)[0].machine.ca.key);
    expect([applied.state.machine_configuration, node.config?.text]).toEqual([input, input]);
  });

  it("is not called for new credentials or a respelled configuration, nor rebooted for a new endpoint", async () => {
    const { node, input, settings, applied, authority, encoded } = await setUp();
    const rebooting = { ...settings, apply_mode: "reboot" };
    await applied.apply(rebooting);
    const { cert, key } = await certify({ subject: "O=os:admin", issuer: authority });
    const client_configuration = {
      ...encoded,
      client_certificate: `${btoa(cert)}\r\n`,
      client_key: btoa(key),
    };
    await applied.apply({ ...rebooting, client_configuration });
    await applied.apply({
      ...rebooting,
      machine_configuration_input: `# note\n${input}`.replace(/^/gm, "  ").replaceAll("\n", "\r\n"),
    });
    expect(node.history).toEqual(["apply REBOOT"]);
    await applied.apply({ ...rebooting, node: `localhost:${node.port}` });
    expect(node.history).toEqual(["apply REBOOT", "apply NO_REBOOT"]);
  });

  it("gets a change to write-only input, of which only a hash is stored", async () => {
    const { node, config, input, encoded, applied } = await setUp();
    const settings = { node: node.endpoint, client_configuration_wo: encoded };
    await applied.apply({ ...settings, machine_configuration_input_wo: input });
    const changed = config("controlplane", { machine: { certSANs: ["a"] } });
    const { action, state } = await applied.apply({ ...settings, machine_configuration_input_wo: changed });
    expect([action, state.machine_configuration, node.config?.text]).toEqual(["update", undefined, changed]);
  });
});

describe("Talos 1.14", () => {
  it("refuses the mode reboot, and cannot tell whether a change needs one", async () => {
    const { h, node, settings, applied } = await setUp({ minor: 14 });
    await expect(applied.apply({ ...settings, apply_mode: "reboot" })).rejects.toThrow('Use "auto"');
    await applied.apply({
      ...settings,
      apply_mode: "staged_if_needing_reboot",
      config_patches: [NEEDS_REBOOT],
    });
    expect(node.history).toEqual(["apply NO_REBOOT"]);
    expect(h.warnings.join()).toContain("does not say whether a change needs one");
  });

  it("loses the etcd data on a partition of its own in a reset", async () => {
    const { node, settings, applied } = await setUp({ minor: 14 });
    const volume = "{apiVersion: v1alpha1, kind: VolumeConfig, name: ETCD, provisioning: {minSize: 1GB}}";
    await applied.apply({
      ...settings,
      config_patches: [volume],
      on_destroy: { reset: true, graceful: false },
    });
    node.founder = node;
    await applied.destroy();
    expect(node.resets[0].systemPartitionsToWipe.map(({ label }) => label)).toEqual([
      "STATE",
      "EPHEMERAL",
      "ETCD",
    ]);
    expect(node.founder).toBeUndefined();
  });
});

describe("state from siderolabs/talos", () => {
  it("plans nothing without the attributes that older releases lacked", async () => {
    const { node, input, settings, applied } = await setUp();
    const config = { ...settings, apply_mode: "reboot" };
    const id = "machine_configuration_apply";
    await applied.restore({ ...config, id, endpoint: node.endpoint, machine_configuration: input });
    expect((await applied.plan(config)).action).toBe("none");
    await applied.apply(
      { ...config, on_destroy: {} },
      { atPlan: { ...config, on_destroy: {}, node: Unknown } },
    );
    expect(node.history).toEqual([]);
    await applied.apply({ ...config, config_patches: [LIVE] });
    expect(node.history).toEqual(["apply REBOOT"]);
  });

  it("plans nothing for write-only input that was sent untidied", async () => {
    const { node, input, encoded, applied } = await setUp();
    const untidy = input.replaceAll("\n", "\r\n");
    const stored = {
      node: node.endpoint,
      endpoint: node.endpoint,
      apply_mode: "auto",
      client_configuration: encoded,
    };
    const machine_configuration_hash = createHash("sha256").update(untidy).digest("hex");
    await applied.restore({ ...stored, id: "machine_configuration_apply", machine_configuration_hash });
    expect((await applied.plan({ ...stored, machine_configuration_input_wo: untidy })).action).toBe("none");
  });

  it("upgrades from version 0 without changing the node", async () => {
    const { methods, node, input, settings, applied } = await setUp();
    const address = { node: node.endpoint, endpoint: node.endpoint };
    await applied.restore(
      { ...address, talos_config: "context: a", machine_configuration: input },
      { version: 0 },
    );
    expect((await applied.apply(settings)).state).toMatchObject(settings);
    expect(methods().filter((name) => !/^(Read|Version|List|ServiceList)$/.test(name))).toEqual([]);
  });
});

describe("destroy", () => {
  it("cannot reset with write-only credentials, and says so from the first plan", async () => {
    const { h, node, settings, encoded, applied } = await setUp();
    const credentials = { client_configuration: undefined, client_configuration_wo: encoded };
    await applied.apply({ ...settings, ...credentials, on_destroy: { reset: true } });
    expect(h.warnings.join()).toContain("reset needs client_configuration");
    await expect(applied.destroy()).rejects.toThrow("reset needs client_configuration");
    expect(node.resets).toEqual([]);
  });

  it.each([undefined, {}, { reset: false, reboot: true }])(
    "calls no node that it found blank with on_destroy = %j",
    async (on_destroy) => {
      const { methods, settings, applied } = await setUp({ blank: true });
      await applied.apply({ ...settings, on_destroy });
      const before = methods();
      await applied.destroy();
      expect([before.at(-1), methods()]).toEqual(["ApplyConfiguration", before]);
    },
  );

  it("resets only the node that it names at that time, and never after an edit or a failed create", async () => {
    const { h, node, controlPlane, settings, applied } = await setUp();
    const resetting = { ...settings, on_destroy: { reset: true } };
    await expect(
      applied.apply({ ...resetting, apply_mode: "no_reboot", config_patches: [NEEDS_REBOOT] }),
    ).rejects.toThrow("INVALID_ARGUMENT");
    expect((await applied.apply(resetting)).action).toBe("create");
    const other = await controlPlane();
    expect((await applied.apply({ ...resetting, node: other.endpoint })).action).toBe("update");
    await applied.destroy();

    const systemPartitionsToWipe = [
      { label: "STATE", wipe: true },
      { label: "EPHEMERAL", wipe: true },
    ];
    expect([node.resets, other.resets]).toEqual([
      [],
      [{ graceful: true, reboot: false, systemPartitionsToWipe }],
    ]);
    expect(JSON.stringify(h.warnings)).toContain(`Node ${other.endpoint} will be reset`);
  });

  it("is done if the node is already in maintenance mode", async () => {
    const { node, settings, applied } = await setUp();
    await applied.apply({ ...settings, on_destroy: { reset: true } });
    node.config = undefined;
    node.reboot();
    await applied.destroy();
    expect([node.resets, applied.state]).toEqual([[], undefined]);
  });

  it.each([
    ["cannot be reached", (node) => node.powerOff(), "first apply on_destroy = { reset = false }"],
    [
      "accepts the reset but keeps running",
      (node) => vi.spyOn(node, "reset").mockReturnValue(undefined),
      "still running",
    ],
  ])("keeps the resource if the node %s", async (_, spoil, message) => {
    const { node, settings, applied } = await setUp();
    await applied.apply({ ...settings, on_destroy: { reset: true }, timeouts: { delete: "20s" } });
    spoil(node);
    skipPauses();
    await expect(applied.destroy()).rejects.toThrow(message);
    expect(applied.state).toBeDefined();
  });
});

it("refuses bad input at plan", async () => {
  const { settings, applied, admin, encoded } = await setUp();
  const { encoded: foreign } = await lab();
  for (const [change, message] of [
    [{ client_configuration: { ...encoded, ca_certificate: admin.ca } }, /ca_certificate.*base64encode/s],
    [
      { client_configuration: { ...encoded, client_key: foreign.client_key } },
      /client_configuration.client_key is not the key/,
    ],
    [{ client_configuration: undefined }, /exactly one of client_configuration and/i],
    [{ endpoint: "127.0.0.1:1" }, /node must be a host name or IP address without a port/],
    [
      { machine_configuration_input: "worker.yaml" },
      /machine_configuration_input is not a machine configuration.*file\(\)/,
    ],
    [{ config_patches: ["machine: ["] }, /config_patches\[0\].*not valid YAML/],
  ]) {
    await expect(applied.plan({ ...settings, ...change })).rejects.toThrow(message);
  }
});
