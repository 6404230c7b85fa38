import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { ApplyMode } from "../api/generated/machine.js";
import { simulate } from "./index.js";
import { readyMadeCluster } from "./ready-made.js";

const { config } = await readyMadeCluster("https://127.0.0.1:6443");
const hostname = "---\napiVersion: v1alpha1\nkind: HostnameConfig\nauto: stable\n";

async function start(options) {
  const simulation = await simulate(options);
  onTestFinished(() => simulation.close());
  return simulation;
}

it("starts as many nodes as asked, and writes down what happens to them", async () => {
  const folder = mkdtempSync(join(tmpdir(), "talos-events-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const events = join(folder, "events.jsonl");
  const { blank, variables } = await start({ nodes: 2, events });
  const nodes = JSON.parse(variables.talos_nodes);
  expect(blank.machines.map(({ version }) => version)).toEqual(["v1.12.6", "v1.12.6"]);
  expect(nodes).toHaveLength(2);

  const [, second] = blank.machines;
  second.apply(config("controlplane"), ApplyMode.AUTO, false);
  await vi.waitUntil(() => second.power === "on", { timeout: 20_000 });
  second.bootstrap();
  const lines = readFileSync(events, "utf8").trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject(
    ["apply", "down", "up", "bootstrap"].map((event) => ({ node: nodes[1].address, event })),
  );
});

it("refuses a version of Talos that it does not know", async () => {
  await expect(simulate({ talosVersion: "v1.15.0" })).rejects.toThrow("1.2 to 1.14");
});

it.each([
  ["v1.11.5", "UNKNOWN", config("worker") + hostname, "HostnameConfig is not registered"],
  ["v1.12.6", "UNKNOWN", "machine: [", "not YAML"],
  ["v1.13.0", "INVALID_ARGUMENT", config("worker", { machine: { typo: 1 } }), "machine.typo is unknown"],
  ["v1.13.0", "INVALID_ARGUMENT", config("worker") + hostname + hostname, "twice"],
  ["v1.12.6", "INVALID_ARGUMENT", config("worker", { machine: { install: {} } }), "needs a disk"],
  [
    "v1.12.6",
    "INVALID_ARGUMENT",
    config("worker", { machine: { network: { hostname: "a" } } }) + hostname,
    "already set",
  ],
  [
    "v1.14.0",
    "INVALID_ARGUMENT",
    config("worker", { cluster: { controlPlane: { endpoint: "a:6443" } } }),
    "not a URL",
  ],
])("a blank node of %s refuses with %s (%#)", async (talosVersion, code, text, message) => {
  const [node] = (await start({ nodes: 1, talosVersion })).blank.machines;
  expect(() => node.apply(text, ApplyMode.AUTO, false)).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining(message) }),
  );
  expect(node.history).toEqual([]);
});
