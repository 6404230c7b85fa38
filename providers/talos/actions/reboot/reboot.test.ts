import { expect, it, onTestFinished } from "vitest";
import { eventually, hurry, openFleet, runs } from "../../test/fixtures/fleet.js";
import { reboot } from "./index.js";

async function setUp() {
  const fleet = await openFleet({ workers: 1 });
  onTestFinished(() => fleet.site.close());
  const { nodes, client_configuration } = fleet;
  const [clock, { h }] = [hurry(), runs()];
  const settings = {
    nodes: nodes.map(({ address }) => address),
    endpoint: nodes[0].endpoint,
    client_configuration,
    timeouts: { invoke: "90m" },
  };
  return { ...fleet, clock, invoke: (more = {}) => h.invoke(reboot, { ...settings, ...more }) };
}

it("drains and reboots one node after another, and tells how far it is", async () => {
  const { nodes, invoke, story, mostDown } = await setUp();
  const progress = await invoke({
    nodes: nodes.toReversed().map(({ endpoint }) => endpoint),
    endpoint: undefined,
  });
  for (const node of nodes)
    expect(story(node, "cordon", "reboot", "down", "up", "uncordon")).toEqual([
      "cordon",
      "reboot",
      "down",
      "up",
      "uncordon",
    ]);
  expect([mostDown(), progress.at(-1)]).toEqual([1, `${nodes[0].endpoint} (4 of 4): back and healthy.`]);
});

it("stops at a node that does not come back, and says which were done", { tags: ["slow"] }, async () => {
  const { nodes, invoke, story, clock } = await setUp();
  nodes[1].condition.failsToBoot = true;
  const failing = invoke({ drain: false }).catch((error) => error.message);
  await eventually(() => nodes[1].power === "off");
  clock.timeOut();
  expect(await failing).toMatch(/192.0.2.2.*Done so far: 192.0.2.1\./s);
  expect(nodes.slice(2).flatMap((node) => story(node))).toEqual([]);
});

it("refuses to reboot a member while another is down", { tags: ["slow"] }, async () => {
  const { nodes, invoke, events } = await setUp();
  nodes[2].powerOff();
  await expect(invoke()).rejects.toThrow(/192.0.2.1.*left as it is.*node-3/s);
  expect(events.map(({ event }) => event)).toEqual(["down"]);
});
