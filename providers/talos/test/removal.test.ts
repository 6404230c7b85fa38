// A node that is reset, or that is dead, leaves etcd and Kubernetes.
import { describe, expect, it } from "vitest";
import { eventually, kinds, managedFleet } from "./fixtures/fleet.js";

const done = (count: number) => Array(count).fill("done");
const rare = { tags: ["slow"] };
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

  it("does not take a node that answers for dead", rare, async () => {
    const { nodes, destroyAll, members, newRun, said, events } = await fleet({}, { reset: false });
    newRun({ deadNodes: [nodes[2].address] });
    expect([await destroyAll([nodes[2]]), members().length, events]).toEqual([done(1), 3, []]);
    expect(said()).toMatch(/stays a member of etcd.*is in dead_nodes but answers/s);
  });

  it("keeps a dead member's resource while no living node can be reached", rare, async () => {
    const { nodes, destroyAll, newRun, resourceOf, site } = await fleet();
    nodes[2].powerOff();
    newRun({ deadNodes: [nodes[2].address] });
    site.faults.inject({ kind: "cut-before", lasting: true });
    expect(await destroyAll([nodes[2]])).toEqual([expect.stringContaining("is still a member of etcd")]);
    expect(resourceOf(nodes[2]).state).toBeDefined();
  });

  it(
    "refuses a reset that would lose the quorum, until the dead node goes in the same apply",
    rare,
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

  it("does not wipe the rest of etcd while the member that is to stay is down", options, async () => {
    const { nodes, destroyAll } = await fleet({ workers: 0 });
    nodes[2].powerOff();
    expect(await destroyAll(nodes.slice(0, 2))).toEqual(
      Array(2).fill(expect.stringMatching(/would lose its quorum.*node-3.*dead_nodes/s)),
    );
    expect(nodes.flatMap(({ resets }) => resets)).toEqual([]);
  });

  it("destroys a whole cluster beside a member that is down and asks for no reset", rare, async () => {
    const { nodes, destroyAll, apply, newRun } = await fleet({ workers: 0 });
    await apply(nodes[2], { on_destroy: undefined });
    nodes[2].powerOff();
    newRun();
    expect([await destroyAll(nodes), nodes.map(({ resets }) => resets.length)]).toEqual([done(3), [1, 1, 0]]);
  });

  it("destroys a whole cluster one by one, with its dead member last", rare, async () => {
    const { nodes, destroyAll, newRun, said } = await fleet({ workers: 0 });
    nodes[2].powerOff();
    newRun({ deadNodes: [nodes[2].address] });
    for (const node of nodes) expect(await destroyAll([node])).toEqual(done(1));
    expect(nodes.map(({ resets }) => resets.map(({ graceful }) => graceful))).toEqual([[true], [false], []]);
    expect(said()).toContain("Every member of etcd will be reset");
  });

  it("keeps the last member until a new control plane node has joined", options, async () => {
    const { nodes, destroyAll, site, h, settings, members } = await fleet({ controlPlanes: 1, workers: 0 });
    const [old] = nodes;
    const heir = Object.assign(await site.addNode(), { type: "controlplane", joins: false });
    await h.resource(kinds[type].resource).apply(settings(heir));
    const asked = () => site.faults.requests.filter((request) => request.endsWith("/EtcdMemberList")).length;
    const before = asked();
    const outcome = destroyAll([old]);
    await eventually(() => asked() > before + 4 || old.resets.length > 0);
    heir.joins = true;
    await eventually(() => heir.hasEtcd() || old.resets.length > 0);
    nodes.push(heir);
    expect([await outcome, members(), heir.founder]).toEqual([done(1), [heir.address], old]);
  });

  it("keeps the resource of a node that reboots because it could not leave etcd", rare, async () => {
    const { nodes, destroyAll, resourceOf, registered, site } = await fleet({ workers: 0 });
    site.timing = { ...site.timing, boot: 3_600_000 };
    nodes[2].condition.failsToLeave = true;
    expect(await destroyAll([nodes[2]])).toEqual([expect.stringContaining("it has not been wiped")]);
    expect([resourceOf(nodes[2]).state.node, registered().length]).toEqual([nodes[2].address, 3]);
  });

  for (const how of ["side by side", "one by one", "through one endpoint", "with a member's etcd broken"]) {
    it(`destroys a whole cluster ${how}`, how === "side by side" ? options : rare, async () => {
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
    });
  }

  it("clears away a node that was wiped by hand", rare, async () => {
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
