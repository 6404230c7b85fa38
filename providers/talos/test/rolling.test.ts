// Both resources that hold a node's configuration take turns, and spare etcd's quorum.
import { describe, expect, it, onTestFinished } from "vitest";
import { eventually, kinds, LIVE, managedFleet, openFleet, REBOOTING } from "./fixtures/fleet.js";

const rare = { tags: ["slow"] };
const done = (count: number) => Array(count).fill("done");

describe.each(Object.keys(kinds))("%s", (type) => {
  // The two share all of this, so the quick run tries one.
  const options = { tags: type === "talos_machine" ? ["slow"] : [] };

  it("reboots one control plane node at a time, and workers up to their limit", options, async () => {
    const { nodes, applyAll, newRun, mostDown, story, site } = await managedFleet(type, { workers: 3 });
    site.timing = { shutdown: 30, boot: 200, start: 50 };
    newRun({ maxUnavailableWorkers: 2 });
    expect(await applyAll(nodes, REBOOTING)).toEqual(done(6));
    for (const node of nodes) expect(story(node)).toEqual(["apply", "down", "up"]);
    expect(mostDown(nodes.slice(0, 3))).toBe(1);
    expect(mostDown(nodes.slice(3))).toBeLessThanOrEqual(2);
  });

  it("reboots all at once without rolling updates", rare, async () => {
    const { nodes, applyAll, newRun, mostDown, site } = await managedFleet(type);
    site.timing = { shutdown: 0, boot: 3_600_000, start: 0 };
    newRun({ isOn: false });
    void applyAll(nodes, REBOOTING);
    await eventually(() => mostDown() === 3);
    expect(nodes.map(({ power }) => power)).not.toContain("on");
  });

  it("stops at a node that does not come back, whose wait used up no other's timeout", options, async () => {
    const { nodes, apply, applyAll, clock, story } = await managedFleet(type, { controlPlanes: 4 });
    const [first, second, ...rest] = nodes;
    await apply(first, REBOOTING);
    second.condition.failsToBoot = true;
    const failing = applyAll([second], REBOOTING);
    await eventually(() => second.power === "off");
    const waiting = applyAll(rest, REBOOTING);
    await eventually(() => rest.every((node) => node.dryRuns > 0) && clock.running() === 1);
    clock.timeOut();

    expect(await failing).toEqual([
      expect.stringMatching(/Timed out.*come back from its reboot.*Done so far: 192.0.2.1\./s),
    ]);
    for (const error of await waiting)
      expect(error).toMatch(/left as it is, because 192.0.2.2 did not come.*Done so far: 192.0.2.1\./s);
    expect(rest.flatMap((node) => story(node))).toEqual([]);
  });

  it(
    "refuses a reboot while a member is down, but not that member's repair, nor a change without one",
    options,
    async () => {
      const { nodes, applyAll, newRun, story, mostDown } = await managedFleet(type);
      const [first, second, broken] = nodes;
      broken.condition.etcdProblem = "corrupt";
      expect(await applyAll([first], REBOOTING)).toEqual([
        expect.stringMatching(/left as it is.*node-3 \(192.0.2.3\) is down.*rolling_updates = false/s),
      ]);
      expect(story(first)).toEqual([]);
      expect(await applyAll([second], LIVE)).toEqual(done(1));

      newRun();
      broken.stops.once("stop", () => {
        broken.condition.etcdProblem = undefined;
      });
      expect(await applyAll(nodes, REBOOTING)).toEqual(done(3));
      expect(mostDown()).toBe(1);
    },
  );

  it("refuses to reboot one of two members", options, async () => {
    const pair = await managedFleet(type, { controlPlanes: 2 });
    for (const error of await pair.applyAll(pair.nodes, REBOOTING))
      expect(error).toContain("only two members");
    expect([pair.events, pair.said()]).toEqual([[], expect.stringContaining("would lose its quorum")]);
  });

  it("reboots the only control plane node", options, async () => {
    const { nodes, applyAll, story } = await managedFleet(type, { controlPlanes: 1 });
    expect([await applyAll(nodes, REBOOTING), story(nodes[0])]).toEqual([done(1), ["apply", "down", "up"]]);
  });

  it("stops at a change without a reboot that breaks a control plane node", rare, async () => {
    const { nodes, applyAll, clock, events, site } = await managedFleet(type);
    site.faults.inject({
      kind: "none",
      match: /ApplyConfiguration/,
      lasting: true,
      onHit() {
        for (const node of nodes)
          if (node.config.text.includes("zone")) node.condition.etcdProblem = "cut off";
      },
    });
    const outcomes = applyAll(nodes, LIVE);
    await eventually(
      () => events.length > 0 && nodes.every((node) => node.dryRuns > 0) && clock.running() === 1,
    );
    clock.timeOut();
    expect((await outcomes).filter((outcome) => /left as it is/.test(outcome))).toHaveLength(2);
    expect(events.filter(({ event }) => event === "apply")).toHaveLength(1);
  });

  it("does not make one cluster wait for another", rare, async () => {
    const { nodes, applyAll, h } = await managedFleet(type, { controlPlanes: 1 });
    nodes[0].condition.failsToBoot = true;
    void applyAll(nodes, REBOOTING);
    await eventually(() => nodes[0].power === "off");

    const other = await openFleet({ controlPlanes: 1 });
    onTestFinished(() => other.site.close());
    const { resource, input } = kinds[type];
    await h
      .resource(resource)
      .apply({ ...other.access(other.nodes[0]), [input]: other.config("controlplane", REBOOTING) });
    expect(other.story(other.nodes[0])).toEqual(["apply", "down", "up"]);
  });

  it("reboots the node that is everybody's endpoint in its turn", rare, async () => {
    const { nodes, applyAll, newRun, mostDown } = await managedFleet(type, { workers: 1 });
    const endpoint = nodes[0].endpoint;
    expect(await applyAll(nodes, { endpoint })).toEqual(done(4));
    newRun();
    expect(await applyAll(nodes, { ...REBOOTING, endpoint })).toEqual(done(4));
    expect(mostDown(nodes.slice(0, 3))).toBe(1);
  });
});
