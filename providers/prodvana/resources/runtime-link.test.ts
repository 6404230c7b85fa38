import { expect, onTestFinished, test } from "vitest";
import { FastClock } from "../../../src/testing/faults/fast-clock.js";
import { describeSlowWith } from "../../../test/support/tools.js";
import { block, inProcess, underCli } from "../test/fixtures/service.js";
import { runtimeLink } from "./runtime-link.js";

async function start() {
  const clock = new FastClock(1000);
  onTestFinished(() => clock.restore());
  const { sim, h } = await inProcess();
  sim.behaviour.agentsCallIn = false;
  const id = sim.addK8s("main").clusterId;
  const beat = (minutesAgo = 0) => {
    sim.runtimes.get("main").heartbeat = new Date(Date.now() - minutesAgo * 60_000);
  };
  return { sim, link: h.resource(runtimeLink), id, beat };
}

describeSlowWith(["terraform"], "prodvana_runtime_link", (cli) => {
  test("to an ECS runtime settles", async () => {
    const { sim, tf } = await underCli(cli);
    const id = sim.addEcs("main").clusterId;
    await tf.apply(block('resource "prodvana_runtime_link" "it"', { name: "main" }));
    expect(await tf.state("prodvana_runtime_link.it")).toEqual({ id, name: "main", timeout: "10m" });
  });
});

test("waits for the agent's first call, and writes nothing", async () => {
  const { sim, link, id, beat } = await start();
  sim.faults.inject({ kind: "none", match: /Status/, at: 3, onHit: () => beat() });
  expect((await link.apply({ name: "main" })).state.id).toBe(id);
  expect(sim.faults.requests.filter((path) => path.endsWith("Status"))).toHaveLength(4);
  await link.destroy();
  expect(sim.writes()).toEqual([]);
});

test("waits through an outage", async () => {
  const { sim, link, beat } = await start();
  const onHit = () => sim.faults.hits === 10 && (sim.faults.lift() ?? beat());
  sim.faults.inject({ kind: "server-error", match: /Status/, at: 2, lasting: true, onHit });
  await link.apply({ name: "main" });
  expect(sim.faults.hits).toBe(10);
});

test("a timeout is an error that says what was last seen", async () => {
  const { link, beat } = await start();
  await expect(link.apply({ name: "main", timeout: "30s" })).rejects.toThrow(
    /after 30s.*"main".*never called/s,
  );
  beat(10.1);
  await expect(link.apply({ name: "main", timeout: "0s" })).rejects.toThrow("It last called at");
  expect(link.state).toBeUndefined();
  beat(9);
  expect(await link.apply({ name: "main", timeout: "0s" })).toMatchObject({ action: "create" });
});

test("a new timeout does not wait again, but a new name does", async () => {
  const { sim, link, beat } = await start();
  beat();
  await link.apply({ name: "main" });
  beat(60);
  expect(await link.apply({ name: "main", timeout: "1.5h" })).toMatchObject({ action: "update" });
  sim.addK8s("other");
  await expect(link.apply({ name: "other", timeout: "5s" })).rejects.toThrow("never called");
});

test("goes with its runtime", async () => {
  const { sim, link, beat } = await start();
  beat();
  await link.apply({ name: "main" });
  sim.runtimes.clear();
  await expect(link.apply({ name: "main" })).rejects.toThrow('no runtime named "main"');
  expect(link.state).toBeUndefined();
});

test("refuses a timeout without a unit at plan", async () => {
  const { link } = await start();
  await expect(link.plan({ name: "main", timeout: "10" })).rejects.toThrow(/timeout.*duration/s);
});
