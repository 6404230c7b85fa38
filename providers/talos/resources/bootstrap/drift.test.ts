import { harness } from "terrasmith/testing";
import { expect, it } from "vitest";
import plugin from "../../index.js";
import { lab, skipPauses } from "../../test/fixtures/lab.js";
import { bootstrap } from "./index.js";

async function bootstrapped() {
  const { site, controlPlane, pem } = await lab();
  const node = await controlPlane();
  const h = harness(plugin);
  const cluster = h.resource(bootstrap);
  const config = { endpoint: node.endpoint, ...pem };
  const { state } = await cluster.apply(config);
  async function warningsOfEmptyPlan(): Promise<string> {
    expect(await cluster.apply(config)).toMatchObject({ action: "none", state });
    expect(node.history.filter((event) => event === "bootstrap")).toHaveLength(1);
    return JSON.stringify(h.warnings);
  }
  return { site, node, warningsOfEmptyPlan };
}

it("warns, and plans nothing, when the node has lost its etcd", async () => {
  const { node, warningsOfEmptyPlan } = await bootstrapped();
  expect(await warningsOfEmptyPlan()).toBe("[]");
  node.founder = undefined;
  expect(await warningsOfEmptyPlan()).toMatch(/has no healthy etcd. Service etcd is Preparing.*-replace/);
});

it("warns, and plans nothing, when the node has been reset", async () => {
  const { node, warningsOfEmptyPlan } = await bootstrapped();
  node.reset({ graceful: false, reboot: true, systemPartitionsToWipe: [{ label: "STATE", wipe: true }] });
  await expect.poll(() => node.power, { timeout: 20_000 }).toBe("on");
  expect(await warningsOfEmptyPlan()).toContain("is in maintenance mode");
});

it.each(["cut-before", "html", "expired", "silence"] as const)(
  "says nothing when the node cannot be asked (%s)",
  async (kind) => {
    const { site, warningsOfEmptyPlan } = await bootstrapped();
    const clock = skipPauses();
    const onHit = () => {
      const { hits } = site.faults;
      if (kind === "silence") clock.outwait(() => site.faults.hits === hits);
    };
    site.faults.inject({ kind, lasting: true, onHit });
    expect(await warningsOfEmptyPlan()).toBe("[]");
  },
);
