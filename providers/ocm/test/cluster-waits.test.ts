import { describe, expect, test } from "vitest";
import { existingCluster, onlyCluster } from "../../shared/ocm/test/fixtures/service.js";
import { cluster } from "../resources/cluster.js";
import { osd, setup } from "./fixtures/setup.js";

const minutes = 60_000;

describe("an install", () => {
  test("that fails stops at once with the reason, and the cluster is in state", async () => {
    const { ocm, h } = await setup({ installError: "The quota is used up" });
    const resource = h.resource(cluster);
    await expect(resource.apply(osd)).rejects.toThrow('state "error": OCM3999 The quota is used up.');
    expect(ocm.sent()).toHaveLength(2);
    expect(resource.state.id).toBe(onlyCluster(ocm).id);

    ocm.settings.installError = undefined;
    expect((await resource.apply(osd)).action).toBe("replace");
    expect(onlyCluster(ocm).state).toBe("ready");
  });

  test("that outlasts the timeout is an error, and untainting keeps the cluster", async () => {
    const { ocm, h } = await setup({ installTime: Infinity });
    const resource = h.resource(cluster);
    const config = { ...osd, timeouts: { create: "5m" } };
    await expect(resource.apply(config)).rejects.toThrow(/Timed out after 5m.*"installing".*untaint/s);
    ocm.settings.installTime = 0;
    resource.untaint();
    expect(await resource.apply(config)).toMatchObject({ action: "none", state: { state: "ready" } });
  });

  test("is waited for through an outage", async () => {
    const { ocm, h } = await setup({ installTime: 2 * minutes });
    ocm.faults.inject({
      kind: "html",
      at: 2,
      lasting: true,
      onHit: () => ocm.faults.hits > 9 && ocm.faults.lift(),
    });
    expect((await h.resource(cluster).apply(osd)).state.state).toBe("ready");
  });

  test("is not waited for with wait = false, nor is the uninstall", async () => {
    const { ocm, h } = await setup({ installTime: Infinity, uninstallTime: Infinity });
    const resource = h.resource(cluster);
    expect((await resource.apply({ ...osd, wait: false })).state.api_url).toBe("");
    await resource.destroy();
    expect(onlyCluster(ocm).state).toBe("uninstalling");
  });
});

describe("a connection that drops after the POST", () => {
  test.each(["cut-after", "truncate"])("leaves one cluster, in state (%s)", async (kind) => {
    const { ocm, h } = await setup();
    ocm.faults.inject({ kind });
    const { state } = await h.resource(cluster).apply(osd);
    expect(state.id).toBe(onlyCluster(ocm).id);
    expect(ocm.sent().filter((request) => request.startsWith("POST"))).toHaveLength(1);
  });

  test("says how to import, if the search fails too", async () => {
    const { ocm, h } = await setup();
    ocm.faults.inject({ kind: "cut-after", lasting: true });
    await expect(h.resource(cluster).apply(osd)).rejects.toThrow(
      /may have been created.*import ocm_cluster.<name> prod/s,
    );
    expect(ocm.clusters.size).toBe(1);
  });

  test("never takes over an older cluster of that name", async () => {
    const { ocm, h } = await setup();
    existingCluster(ocm);
    ocm.faults.inject({ kind: "cut-after" });
    const resource = h.resource(cluster);
    await expect(resource.apply(osd)).rejects.toThrow("import");
    expect(resource.state).toBeUndefined();
  });
});

describe("an uninstall", () => {
  test.each([true, false])(
    "that outlasts the timeout is resumed (second DELETE refused: %s)",
    async (refused) => {
      const { ocm, h } = await setup({ uninstallTime: 15 * minutes, refuseSecondDelete: refused });
      const resource = h.resource(cluster);
      await resource.apply({ ...osd, timeouts: { delete: "10m" } });
      await expect(resource.destroy()).rejects.toThrow(/Timed out after 10m.*destroy again to resume/s);
      expect(resource.state.id).toBe(onlyCluster(ocm).id);
      await resource.destroy();
      expect([resource.state, ocm.clusters.size]).toEqual([undefined, 0]);
    },
  );

  test("that fails stops with the reason", async () => {
    const { ocm, h } = await setup({ uninstallTime: Infinity });
    const resource = h.resource(cluster);
    await resource.apply(osd);
    const record = onlyCluster(ocm);
    let looks = 0;
    const onHit = () =>
      record.state === "uninstalling" &&
      ++looks > 2 &&
      Object.assign(record, { state: "error", error: "No access" });
    ocm.faults.inject({ kind: "none", lasting: true, onHit });
    await expect(resource.destroy()).rejects.toThrow('state "error": OCM3999 No access');
  });
});
