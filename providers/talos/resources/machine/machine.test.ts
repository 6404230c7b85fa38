import { describe, expect, it } from "vitest";
import { eventually, installer, LIVE, managedFleet } from "../../test/fixtures/fleet.js";
import { machine } from "./index.js";

const UPGRADE = ["cordon", "evict", "upgrade", "install", "reboot", "down", "up", "uncordon"];
const rare = { tags: ["slow"] };
const at = (version: string, more = {}) =>
  managedFleet("talos_machine", { version, controlPlanes: 1, each: { image: installer(version) }, ...more });

describe.each([
  ["v1.12.6", "v1.13.2", ["upgrade"], {}],
  ["v1.13.2", "v1.14.0", ["install", "reboot"], rare],
])("from %s to %s", (from, to, calls, options) => {
  it("upgrades one control plane node at a time, and drained", options, async () => {
    const { nodes, applyAll, story, mostDown, said } = await at(from, { controlPlanes: 3, workers: 1 });
    for (const node of nodes) node.condition.workloads = [{ name: `app-${node.hostname}` }];
    expect(await applyAll(nodes, { image: installer(to), reboot_mode: "POWERCYCLE" })).toEqual(
      Array(4).fill("done"),
    );
    for (const node of nodes) {
      expect([node.version, story(node, ...UPGRADE)]).toEqual([
        to,
        ["cordon", "evict", ...calls, "down", "up", "uncordon"],
      ]);
      expect([node.history.join(), node.meta.size]).toEqual([expect.stringContaining("POWERCYCLE"), 1]);
    }
    expect(mostDown(nodes.slice(0, 3))).toBe(1);
    expect(said()).toContain(`Node 192.0.2.4 will be upgraded from Talos ${from} to ${to}, and will reboot.`);
  });
});

it("takes a blank node to its configuration and its image, before there is a cluster", async () => {
  const { site, h, config, access, story } = await at("v1.7.0");
  const blank = await site.addNode({ version: "v1.7.0" });
  blank.joins = false;
  const { state } = await h
    .resource(machine)
    .apply({ ...access(blank), machine_configuration: config("controlplane"), image: installer("v1.8.4") });
  expect([state.id, blank.version, story(blank, "apply", "cordon", "upgrade")]).toEqual([
    blank.address,
    "v1.8.4",
    ["apply", "upgrade"],
  ]);
});

it("keeps the data of a node from before Talos 1.8, and upgrades before it reconfigures", rare, async () => {
  const {
    nodes: [node],
    apply,
    story,
  } = await at("v1.7.0");
  await apply(node, { ...LIVE, image: installer("v1.8.4"), drain_on_upgrade: false });
  expect([node.servesEtcd(), story(node)]).toEqual([true, ["upgrade", "down", "up", "apply"]]);
});

describe("an upgrade that cannot go on", () => {
  const image = installer("v1.13.3");

  it.for(["v1.12.6", "v1.13.2"])("changes nothing if %s cannot pull the image", rare, async (version) => {
    const {
      nodes: [node],
      apply,
      events,
    } = await at(version);
    node.condition.missingImages = [image];
    await expect(apply(node, { image })).rejects.toThrow(/cannot pull.*not found/);
    expect(events).toEqual([]);
  });

  it("names the pod that a disruption budget holds, and uncordons", async () => {
    const {
      nodes: [node],
      applyAll,
      site,
      clock,
      story,
    } = await at("v1.13.2");
    node.condition.workloads = [{ name: "database", guarded: true }];
    const outcome = applyAll([node], { image });
    await eventually(
      () => site.faults.requests.filter((request) => request.endsWith("/eviction")).length > 1,
    );
    clock.timeOut();
    expect(await outcome).toEqual([
      expect.stringMatching(/default\/database cannot be evicted.*disruption budget.*was not rebooted/s),
    ]);
    expect(story(node, ...UPGRADE)).toEqual(["cordon", "uncordon"]);
  });

  it("stops the rest when a node falls back to its old Talos", rare, async () => {
    const { nodes, applyAll, events } = await at("v1.13.2", { controlPlanes: 3 });
    for (const node of nodes) node.condition.brokenImages = [image];
    const outcomes = await applyAll(nodes, { image });
    expect(outcomes.filter((outcome) => outcome.includes("came back with Talos v1.13.2"))).toHaveLength(1);
    expect(outcomes.filter((outcome) => outcome.includes("left as it is"))).toHaveLength(2);
    expect(events.filter(({ event }) => event === "down")).toHaveLength(1);
  });

  it("quotes an installer that refuses, and does not reboot", rare, async () => {
    const {
      nodes: [node],
      apply,
      story,
      said,
    } = await at("v1.13.2");
    await expect(apply(node, { image: installer("v1.10.0") })).rejects.toThrow(
      /ended with code 1.\s+this installer cannot replace/,
    );
    expect([story(node, ...UPGRADE), said()]).toEqual([
      ["cordon", "uncordon"],
      expect.stringMatching(/downgraded.*skips a minor/s),
    ]);
  });
});

it("finishes an upgrade that was interrupted during the reboot, and leaves a user's cordon", async () => {
  const { nodes, applyAll, apply, h, newRun, story, said } = await at("v1.13.2", { workers: 1 });
  const [cordoned, node] = nodes;
  const image = installer("v1.13.3");
  node.stops.once("stop", () => h.interrupt());
  expect(await applyAll([node], { image })).toEqual([expect.stringContaining("Interrupted")]);
  await eventually(() => story(node).includes("up"));
  newRun();
  await apply(node, { image });
  expect([story(node, ...UPGRADE), said()]).toEqual([
    ["cordon", "install", "reboot", "down", "up", "uncordon"],
    expect.stringContaining("was interrupted"),
  ]);

  cordoned.condition.cordoned = true;
  await apply(cordoned, { image });
  expect([cordoned.version, cordoned.condition.cordoned]).toEqual(["v1.13.3", true]);
});

it("upgrades a node whose etcd is broken, which Talos by itself would refuse", rare, async () => {
  const {
    nodes: [, , broken],
    apply,
  } = await at("v1.12.5", { controlPlanes: 3 });
  broken.condition.etcdProblem = "corrupt";
  await apply(broken, { image: installer("v1.12.6") });
  expect(broken.version).toBe("v1.12.6");
});

it.for(["v1.12.6", "v1.13.2"])(
  "upgrades %s although its container runtime is down",
  rare,
  async (version) => {
    const { nodes, apply } = await at(version);
    nodes[0].criProblem = "connection refused";
    await apply(nodes[0], { image: installer("v1.13.3") });
    expect(nodes[0].version).toBe("v1.13.3");
  },
);

it(
  "upgrades one of two members without rolling updates, which Talos by itself would refuse",
  rare,
  async () => {
    const { nodes, apply, newRun } = await at("v1.12.5", { controlPlanes: 2 });
    newRun({ isOn: false });
    await apply(nodes[0], { image: installer("v1.12.6") });
    expect(nodes[0].version).toBe("v1.12.6");
  },
);

it("does not downgrade a node whose newer Talos the plan did not see", async () => {
  const { nodes, apply, site, story } = await at("v1.12.6");
  const [node] = nodes;
  // Only the apply reads the boot ID, so this comes after the plan.
  const onHit = () => Object.assign(node, { version: "v1.13.2" });
  site.faults.inject({ kind: "none", match: /\/Read$/, at: 1, onHit });
  await expect(apply(node, LIVE)).rejects.toThrow(/plan after apply is not empty.*changing image/);
  expect([node.version, story(node)]).toEqual(["v1.13.2", ["apply"]]);
});

it("upgrades for another schematic, and warns of an image that changes nothing", async () => {
  const {
    nodes: [node],
    apply,
    story,
    said,
    newRun,
  } = await at("v1.12.6");
  await apply(node, { image: installer("v1.12.6", "a") });
  expect([node.schematic, story(node, "upgrade")]).toEqual(["a".repeat(64), ["upgrade"]]);
  newRun();
  await apply(node, { image: installer("v1.12.6", "a").replace("registry", "mirror") });
  expect([story(node, "upgrade"), said()]).toEqual([
    ["upgrade"],
    expect.stringContaining("upgrades nothing"),
  ]);
});

it("shows another version of Talos as a change of image, unless it has no image", async () => {
  const {
    nodes: [node],
    plan,
    resourceOf,
  } = await at("v1.12.6");
  node.version = "v1.12.5";
  expect((await plan(node)).action).toBe("update");
  expect((await resourceOf(node).refresh()).image).toBe(installer("v1.12.5"));
  expect((await plan(node, { image: undefined })).action).toBe("none");
});

it("leaves the images of Kubernetes alone when it is told to", rare, async () => {
  const {
    nodes: [node],
    apply,
    events,
  } = await at("v1.12.6");
  const ignoring = { ignore_kubernetes_upgrade_drift: true, kubernetes: "v1.35.0" };
  await apply(node, ignoring);
  expect(events).toEqual([]);
  await apply(node, { ...ignoring, ...LIVE });
  expect(node.config.text).toMatch(/kubelet:v1.34.1.*zone|zone.*kubelet:v1.34.1/s);
});

it("is imported without a reboot, and takes the node over from a state that was lost", async () => {
  const {
    nodes: [node],
    h,
    settings,
    story,
  } = await at("v1.12.6");
  const imported = h.resource(machine);
  await expect(imported.import("a,b,c")).rejects.toThrow("node[,endpoint]");
  await imported.import(` ${node.address}, ${node.endpoint}`);
  const { action } = await imported.apply(settings(node, { on_destroy: { reset: true } }));
  expect([action, story(node, "down")]).toEqual(["update", []]);
  await imported.destroy();
  expect(node.resets).toMatchObject([{ graceful: false }]);
});
