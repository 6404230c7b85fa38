// Two resources for one node. Each step of the harness is a run of its own, so the SDK's claims play no part.
import { harness, workspace } from "terrasmith/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { describeSlowWith } from "../../../../test/support/tools.js";
import { claimOf } from "../../common/node/claim.js";
import plugin from "../../index.js";
import { entry, lab, skipPauses } from "../../test/fixtures/lab.js";
import { machineConfigurationApply } from "./index.js";

const on_destroy = { reset: true, reboot: true };
const wipe = { graceful: false, reboot: true, systemPartitionsToWipe: [{ label: "STATE", wipe: true }] };

/** A node that the resource `old` found blank. */
async function setUp(minor = 12) {
  const { site, config, encoded } = await lab();
  const node = await site.addNode({ minor });
  const h = harness(plugin);
  const settings = {
    node: node.endpoint,
    client_configuration: encoded,
    machine_configuration_input: config("controlplane"),
    on_destroy,
  };
  const resource = () => h.resource(machineConfigurationApply);
  const isUp = () => vi.waitUntil(() => node.power === "on", { timeout: 20_000, interval: 10 });
  const old = resource();
  await old.apply(settings);
  await isUp();
  const renamed = { ...settings, node: `localhost:${node.port}` };
  return { site, node, h, settings, renamed, old, next: resource(), resource, isUp };
}

it("leaves the node to its new resource, under another address, which resets it in the end", async () => {
  const { node, h, settings, renamed, old, next } = await setUp();
  node.meta.set(0x0e, "the user's");
  await next.apply(renamed);
  await old.destroy();
  expect([node.config?.text, node.resets]).toEqual([settings.machine_configuration_input, []]);
  expect(h.warnings.join()).toContain("was not reset, because another resource has configured it since");
  await next.destroy();
  expect([node.resets.length, node.meta.get(0x0e)]).toEqual([1, "the user's"]);
});

it("tells the two apart without private state, which a tainted object's destroy lacks", async () => {
  const { node, settings, next, resource } = await setUp();
  const last = resource();
  const states = [(await next.apply(settings)).state, (await last.apply(settings)).state];
  for (const [resets, state] of states.entries()) {
    const tainted = resource();
    await tainted.restore(state);
    await tainted.destroy();
    expect(node.resets).toHaveLength(resets);
  }
});

it("resets for a resource without a mark, whatever mark an earlier life left on the node", async () => {
  const { node, settings, next, resource, isUp } = await setUp();
  await next.apply(settings);
  await next.destroy();
  const { state } = await resource().apply(settings);
  await isUp();
  const unmarked = resource();
  await unmarked.restore({ ...state, ownership_mark: null });
  await unmarked.destroy();
  expect([node.meta.size, node.resets.length]).toEqual([1, 2]);
});

it("does not reset a node that was wiped and then configured by another", async () => {
  const { node, h, settings, old, next, isUp } = await setUp();
  await old.refresh();
  node.reset(wipe);
  await next.apply(settings);
  await isUp();
  await old.destroy();
  expect([node.config?.clusterName, node.resets.length]).toEqual(["demo", 1]);
  expect(h.warnings.join()).toContain("wiped and configured again");
});

it.each(["failed", "was destroyed without a reset"])(
  "still resets after a newer resource %s",
  async (how) => {
    const { node, settings, old, next } = await setUp();
    if (how === "failed") {
      const refused = { ...settings, apply_mode: "no_reboot", config_patches: ["machine: {env: {A: b}}"] };
      await expect(next.apply(refused)).rejects.toThrow("immediate mode");
    } else {
      await next.apply({ ...settings, on_destroy: undefined });
      await next.destroy();
    }
    expect(node.resets).toEqual([]);
    await old.destroy();
    expect(node.resets).toHaveLength(1);
  },
);

it("does not configure a node that is draining for its reset, under another address", async () => {
  const { site, node, renamed, old, next, h } = await setUp();
  const draining = vi.spyOn(node, "reset").mockReturnValue(undefined);
  const destroyed = old.destroy();
  await vi.waitUntil(() => draining.mock.calls.length > 0, { timeout: 20_000 });
  const created = next.apply(renamed);
  await vi.waitUntil(() => h.logs.join().includes("Another resource is at work"), { timeout: 20_000 });
  draining.mockRestore();
  node.reset(wipe);
  await Promise.all([destroyed, created]);
  expect([node.history, site.machines[0].config?.clusterName]).toEqual([
    ["apply REBOOT", "reset", "apply REBOOT"],
    "demo",
  ]);
});

it("does not reset again when a destroy is repeated after its reply was lost", async () => {
  const { site, node, settings, old, next, resource, isUp, h } = await setUp();
  const stored = resource();
  await stored.restore(old.state);
  site.faults.inject({ kind: "cut-after", match: /Reset/, onHit: () => h.interrupt() });
  await expect(stored.destroy()).rejects.toThrow("Interrupted");
  await next.apply(settings);
  await isUp();
  await stored.destroy();
  expect([node.config?.clusterName, node.resets.length]).toEqual(["demo", 1]);
});

it.each(["Talos 1.3", "a container"])(
  "remembers the owner within one process for %s, which holds no mark",
  async (what) => {
    const { node, renamed, old, next } = await setUp(what === "Talos 1.3" ? 3 : 12);
    if (what === "a container") node.condition.platformMode = "container";
    skipPauses();
    await next.apply(renamed);
    await old.destroy();
    expect([node.meta.size, node.resets]).toEqual([0, []]);
  },
);

it("claims one node by all spellings of its address, and no other", async () => {
  const [{ encoded }, { encoded: foreign }] = [await lab(), await lab()];
  const claim = (node, endpoint?, client_configuration = encoded) =>
    claimOf({ node, endpoint, client_configuration });
  const spellings = [
    claim("fd00::5"),
    claim("[FD00:0::5]:50000"),
    claim("fd00::5", "lb.example"),
    claim("127.0.0.1", "https://[fd00::5]:50000"),
  ];
  expect(new Set(spellings).size).toBe(1);
  const others = [
    claim("fd00::5", undefined, foreign),
    claim("[fd00::5]:50001"),
    claim("127.0.0.1", "fd00::6"),
  ];
  expect(new Set([spellings[0], ...others]).size).toBe(4);
});

describeSlowWith(["terraform"], "a reset that halts the node", (cli) => {
  it("is skipped under a dependent's create_before_destroy, and stops the plan of a rename", async () => {
    const { node, settings } = await setUp();
    const tf = await workspace({ cli, providers: { talos: entry } });
    onTestFinished(() => tf.close());
    const hcl = (name: string) => `
      resource "talos_machine_configuration_apply" "${name}" {
        node                        = "${node.endpoint}"
        client_configuration        = ${JSON.stringify(settings.client_configuration)}
        machine_configuration_input = ${JSON.stringify(settings.machine_configuration_input)}
        on_destroy                  = { reset = true }
      }
      resource "terraform_data" "dependent" {
        depends_on = [talos_machine_configuration_apply.${name}]
        lifecycle { create_before_destroy = true }
      }`;
    await tf.apply(hcl("a"));
    const replace = "-replace=talos_machine_configuration_apply.a";
    expect(await tf.run(["apply", "-auto-approve", replace])).toMatchObject({ code: 0 });
    await expect(tf.plan(hcl("b"))).rejects.toThrow(/would\s+halt\s+node.*`moved`/s);
    expect(node.resets).toEqual([]);
    await tf.write(hcl("a"));
    await tf.destroy();
    expect([node.resets.length, node.power]).toEqual([1, "off"]);
  });
});
