// A node that is reset, or that is dead, leaves etcd and Kubernetes.
import { describe, expect, it } from "vitest";
import { eventually, kinds, managedFleet } from "./fixtures/fleet.js";

const done = (count: number) => Array(count).fill("done");
const addresses = (nodes) => nodes.map(({ address }) => address);

describe.each(Object.keys(kinds))("%s", (type) => {
  // The two share all of this, so the quick run tries one.
  const options = { tags: type === "talos_machine" ? [] : ["slow"] };
  const fleet = (more = {}, on_destroy = {}) =>
    managedFleet(type, { workers: 1, each: { on_destroy: { reset: true, ...on_destroy } }, ...more });

  it.for([true, false])(
    "takes a reset node out of etcd and Kubernetes, with graceful = %s",
    options,
    async (graceful) => {
      const { nodes, destroyAll, members, registered, said } = await fleet({}, { graceful });
      expect(await destroyAll(nodes.slice(2))).toEqual(done(2));
      const staying = addresses(nodes.slice(0, 2));
      expect([members(), nodes[2].resets[0].graceful, nodes[3].power]).toEqual([staying, graceful, "off"]);
      expect(registered().filter((address) => !staying.includes(address))).toEqual([]);
      expect(said()).not.toContain("may still list");
    },
  );

  it("removes dead nodes when the provider block says so", options, async () => {
    const { nodes, destroyAll, members, registered, newRun } = await fleet({}, { reset: false });
    const dead = nodes.slice(2);
    for (const node of dead) node.powerOff();
    newRun({ deadNodes: addresses(dead) });
    expect(await destroyAll(dead)).toEqual(done(2));
    const staying = addresses(nodes.slice(0, 2));
    expect([members(), registered()]).toEqual([staying, staying]);
  });

  it("does not take a node that answers for dead", options, async () => {
    const { nodes, destroyAll, members, newRun, said, events } = await fleet({}, { reset: false });
    newRun({ deadNodes: [nodes[2].address] });
    expect([await destroyAll([nodes[2]]), members().length, events]).toEqual([done(1), 3, []]);
    expect(said()).toMatch(/stays a member of etcd.*is in dead_nodes but answers/s);
  });

  it("keeps a dead member's resource while no living node can be reached", options, async () => {
    const { nodes, destroyAll, newRun, resourceOf, site } = await fleet();
    nodes[2].powerOff();
    newRun({ deadNodes: [nodes[2].address] });
    site.faults.inject({ kind: "cut-before", lasting: true });
    expect(await destroyAll([nodes[2]])).toEqual([expect.stringContaining("is still a member of etcd")]);
    expect(resourceOf(nodes[2]).state).toBeDefined();
  });

  it(
    "refuses a reset that would lose the quorum, until the dead node goes in the same apply",
    options,
    async () => {
      const { nodes, destroyAll, members, newRun } = await fleet();
      const [first, second, dead] = nodes;
      dead.powerOff();
      expect(await destroyAll([second])).toEqual([expect.stringMatching(/would lose its quorum.*node-3/s)]);
      expect(second.resets).toEqual([]);
      newRun({ deadNodes: [dead.address] });
      expect([await destroyAll([second, dead]), members()]).toEqual([done(2), [first.address]]);
    },
  );

  it.for(["side by side", "one by one", "through one endpoint", "with a member's etcd broken"])(
    "destroys a whole cluster %s",
    options,
    async (how) => {
      const { nodes, destroyAll, applyAll, newRun, said } = await fleet();
      if (how === "through one endpoint") await applyAll(nodes, { endpoint: nodes[0].endpoint });
      if (how.includes("broken")) nodes[2].condition.etcdProblem = "corrupt";
      newRun();
      const outcomes = [];
      for (const group of how === "one by one" ? nodes.map((node) => [node]) : [nodes])
        outcomes.push(...(await destroyAll(group)));
      expect(outcomes).toEqual(done(4));
      expect(nodes.map(({ power, config }) => [power, config])).toEqual(Array(4).fill(["off", undefined]));
      if (how === "one by one") expect(said()).not.toContain("may still list");
    },
  );

  it("clears away a node that was wiped by hand", options, async () => {
    const { nodes, destroyAll, members, registered } = await fleet();
    const wiped = nodes[2];
    wiped.reset({
      graceful: false,
      reboot: true,
      systemPartitionsToWipe: ["STATE", "EPHEMERAL"].map((label) => ({ label, wipe: true })),
    });
    await eventually(() => wiped.power === "on");
    expect(await destroyAll([wiped])).toEqual(done(1));
    expect([members().length, registered().includes(wiped.address), wiped.resets.length]).toEqual([
      2,
      false,
      1,
    ]);
  });
});
