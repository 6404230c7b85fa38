import { Unknown } from "terrasmith";
import { expect, test } from "vitest";
import { describeEachCli } from "../../../test/support/tools.js";
import { k8sRuntimeData } from "../data-sources/k8s-runtime.js";
import { block, inProcess, labels, underCli } from "../test/fixtures/service.js";
import { k8sRuntime } from "./k8s-runtime.js";

async function start() {
  const { sim, h } = await inProcess();
  return { sim, h, runtime: h.resource(k8sRuntime), stored: () => sim.runtimes.get("main") };
}

const labelled = (record) => ({ name: "main", labels: labels(record) });

describeEachCli("prodvana_k8s_runtime", (cli) => {
  test("is linked, relabelled, imported and removed, and no plan writes", { tags: ["slow"] }, async () => {
    const { sim, tf } = await underCli(cli);
    const address = "prodvana_k8s_runtime.it";
    const hcl = (record) => block('resource "prodvana_k8s_runtime" "it"', labelled(record));

    await tf.apply(hcl({ a: "1", b: "2", c: "" }));
    const unknown = hcl({ b: "2", c: "", a: "1" }).replace('"2"', "terraform_data.b.output");
    await tf.apply(`${unknown}resource "terraform_data" "b" { input = "2" }`);
    await tf.run(["state", "rm", "terraform_data.b"]);
    expect(sim.writes()).toEqual(["Link", "Configure"]);

    const stored = sim.runtimes.get("main");
    // Field 22, which the provider's codec does not declare.
    const rollback = { [22 * 8 + 2]: [Buffer.from([2, 8, 1])] };
    stored.config._unknownFields = rollback;
    expect(await tf.apply(hcl({ a: "9", d: "4" }))).toEqual({ [address]: "update" });
    expect(stored.config).toMatchObject({
      name: "main",
      labels: labels({ a: "9", d: "4" }),
      _unknownFields: rollback,
    });
    expect(sim.writes()).toEqual(["Configure"]);

    const state = await tf.state(address);
    expect(state).toMatchObject({ id: stored.id, agent_api_token: stored.agentToken });
    expect(state.agent_args).toContain(stored.agentToken);
    await tf.run(["state", "rm", address]);
    await tf.import(address, "main");
    expect(await tf.plan(hcl({ d: "4", a: "9" }))).toEqual({});
    expect(await tf.state(address)).toEqual({ ...state, labels: expect.arrayContaining(state.labels) });

    await tf.destroy();
    expect(sim.runtimes.size).toBe(0);
  });
});

test("a refresh does not bring back a removed runtime, nor an import make one", async () => {
  const { sim, runtime } = await start();
  await runtime.apply({ name: "main" });
  sim.runtimes.clear();
  sim.writes();
  await runtime.refresh();
  expect(runtime.state).toBeUndefined();
  await expect(runtime.import("main")).rejects.toThrow('no runtime named "main"');
  expect(sim.writes()).toEqual([]);
});

test("labels that are left out are kept, and [] removes them", async () => {
  const { runtime, stored } = await start();
  expect((await runtime.apply({ name: "main" })).state.labels).toEqual([]);
  await runtime.apply(labelled({ a: "1" }));
  expect(await runtime.apply({ name: "main" })).toMatchObject({
    action: "none",
    state: labelled({ a: "1" }),
  });
  expect(await runtime.apply(labelled({}))).toMatchObject({ action: "update" });
  expect(stored().config.labels).toEqual([]);
});

test("labels changed elsewhere show in the known order, and are repaired", async () => {
  const { sim, runtime, stored } = await start();
  await runtime.apply(labelled({ b: "2", a: "1" }));
  sim.addK8s("main", { b: "changed", a: "1", extra: "x" });
  await runtime.refresh();
  expect(runtime.state.labels).toEqual(labels({ b: "changed", a: "1", extra: "x" }));
  await runtime.apply(labelled({ b: "2", a: "1" }));
  expect(stored().config.labels).toMatchObject(labels({ b: "2", a: "1" }));
});

test.each([
  ["2", []],
  ["3", ["Configure"]],
])("labels are reordered while one is unknown, and it proves to be %s", async (b, writes) => {
  const { sim, h, runtime, stored } = await start();
  await runtime.apply(labelled({ a: "1", b: "2" }));
  await runtime.apply(labelled({ a: "1", b: "2" }), { atPlan: labelled({ a: "1", b: Unknown }) });
  sim.writes();
  await runtime.apply(labelled({ b, a: "1" }), { atPlan: labelled({ b: Unknown, a: "1" }) });
  expect([sim.writes(), h.warnings]).toEqual([writes, []]);
  expect(Object.fromEntries(stored().config.labels.map(({ label, value }) => [label, value]))).toEqual({
    a: "1",
    b,
  });
});

test.each([
  ["a new token", ({ stored }) => Object.assign(stored(), { agentToken: "agent-rotated" })],
  ["a runtime made anew", ({ sim }) => sim.runtimes.clear() ?? sim.addK8s("main")],
])("after %s, the next apply fetches the agent's arguments again", async (_name, change) => {
  const { sim, runtime, stored } = await start();
  await runtime.apply({ name: "main" });
  change({ sim, stored });
  sim.writes();
  expect(await runtime.plan({ name: "main" })).toMatchObject({ action: "update" });
  expect(sim.writes()).toEqual([]);
  const { state } = await runtime.apply({ name: "main" });
  expect(state).toMatchObject({ id: stored().id, agent_api_token: stored().agentToken });
  expect(state.agent_args).toEqual(expect.arrayContaining([stored().id, stored().agentToken]));
});

test("a runtime whose labels could not be set is saved, and untaint keeps it", async () => {
  const { sim, runtime, stored } = await start();
  sim.faults.inject({ kind: "expired", match: /Configure/ });
  await expect(runtime.apply(labelled({ a: "1" }))).rejects.toThrow("untaint");
  const { id } = stored();
  runtime.untaint();
  expect(await runtime.apply(labelled({ a: "1" }))).toMatchObject({ action: "update", state: { id } });
});

test("a name in use is refused, and its labels are kept", async () => {
  const { sim, runtime } = await start();
  sim.addK8s("main", { a: "1" });
  await expect(runtime.apply({ name: "main" })).rejects.toThrow(
    "terraform import prodvana_k8s_runtime.<name> main",
  );
  expect(sim.writes()).toEqual([]);
});

test.each([
  [labels({ "": "x" }), "must be one or more of ASCII letters"],
  [labels({ a: "x\\y" }), "must hold only ASCII letters"],
  [labels({ a: "x\n" }), "must hold only ASCII letters"],
  [[...labels({ a: "1" }), ...labels({ a: "2" })], '"a" is repeated'],
])("refuses the labels %j at plan", async (given, cause) => {
  const { runtime } = await start();
  await expect(runtime.plan({ name: "main", labels: given })).rejects.toThrow(cause);
});

test("the data source reads a runtime and writes nothing", async () => {
  const { sim, h } = await start();
  const { clusterId, agentApiToken } = sim.addK8s("main", { a: "1", b: "2" });
  sim.addEcs("other");
  const expected = { ...labelled({ a: "1", b: "2" }), id: clusterId, agent_api_token: agentApiToken };
  expect(await h.read(k8sRuntimeData, { name: "main" })).toEqual(expected);
  expect(await h.read(k8sRuntimeData, labelled({ c: "3" }))).toEqual(expected);
  await expect(h.read(k8sRuntimeData, { name: "other" })).rejects.toThrow("is of type ECS, not K8S");
  await expect(h.read(k8sRuntimeData, { name: "none" })).rejects.toThrow('no runtime named "none"');
  expect(sim.writes()).toEqual([]);
});
