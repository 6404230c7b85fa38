import { harness } from "terrasmith/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { isDueForRenewal } from "../../common/renewal.js";
import { kubeconfig } from "../../data-sources/kubeconfig.js";
import plugin from "../../index.js";
import { lab, skipPauses } from "../../test/fixtures/lab.js";
import { bootstrap } from "./index.js";

it("leaves alone a certificate that it cannot read", () => {
  expect(isDueForRenewal("")).toBe(false);
});

it("leaves an old kubeconfig from the origin alone until the first edit, and renews it from then on", async () => {
  const { controlPlane, pem } = await lab();
  const node = await controlPlane();
  const h = harness(plugin);
  const config = { endpoint: node.endpoint, ...pem };
  node.founder = node;
  node.clockOffset = -400 * 24 * 3_600_000;
  const old = await h.read(kubeconfig, config);
  const cluster = h.resource(bootstrap);
  await cluster.restore(old);
  expect(await cluster.apply(config)).toMatchObject({ action: "none", state: { raw: old.raw } });
  expect(JSON.stringify(h.warnings)).toContain("Setting wait_for_kubernetes = false");

  node.clockOffset = 0;
  const edited = { ...config, wait_for_kubernetes: false };
  expect(isDueForRenewal((await cluster.apply(edited)).state.client_certificate)).toBe(false);
  vi.setSystemTime(Date.now() + 250 * 24 * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  expect((await cluster.plan(edited)).action).toBe("update");
});

it.each([
  "cut-before",
  "cut-after",
  "throttle",
  "server-error",
  "html",
  "truncate",
  "silence",
  "expired",
  "none",
] as const)(
  "keeps the old kubeconfig through a lasting fault (%s), and renews it afterwards",
  async (kind) => {
    const { site, controlPlane, pem } = await lab();
    const node = await controlPlane();
    const h = harness(plugin);
    const config = { endpoint: node.endpoint, ...pem, wait_for_kubernetes: false };
    node.clockOffset = -400 * 24 * 3_600_000;
    const old = await h.read(kubeconfig, { endpoint: node.endpoint, ...pem });
    node.clockOffset = 0;
    const cluster = h.resource(bootstrap);
    await cluster.restore(old);

    const clock = skipPauses();
    // Left to itself, silence ends as any other failure does, but only after many real seconds.
    const interrupts = kind === "none" || kind === "silence";
    site.faults.inject({
      kind,
      match: /Kubeconfig/,
      lasting: true,
      onHit: () => interrupts && h.interrupt(),
    });
    await expect(cluster.apply({ ...config, timeouts: { update: "20s" } })).rejects.toThrow(/kubeconfig/i);
    expect(cluster.state.raw).toBe(old.raw);

    clock.restore();
    site.faults.lift();
    const { action, state } = await cluster.apply(config);
    expect([action, isDueForRenewal(state.client_certificate)]).toEqual(["update", false]);
    expect(node.history).not.toContain("bootstrap");
  },
);
