import { Unknown } from "terrasmith";
import { expect, test } from "vitest";
import { existingCluster, notFound, onlyCluster, scripted } from "../../shared/ocm/test/fixtures/service.js";
import { cluster } from "../resources/cluster.js";
import { connect, osd, setup } from "./fixtures/setup.js";

const at = (release, more = {}) => ({ ...osd, version: `openshift-v${release}`, ...more });

async function running(release, settings = {}) {
  const { ocm, h } = await setup(settings);
  const resource = h.resource(cluster);
  await resource.apply(release ? at(release) : osd);
  const policies = () =>
    ocm.requests.filter(
      ({ method, path, query }) => method === "POST" && path.endsWith("_policies") && !query.has("dryRun"),
    );
  return { ocm, h, resource, policies, record: onlyCluster(ocm) };
}

test("a higher version upgrades in place through a policy, and a lower one is then refused at plan", async () => {
  const { resource, record, policies } = await running("4.15.9", { upgradeTime: 60_000 });
  expect((await resource.apply(at("4.15.10"))).action).toBe("update");
  expect(record.versionId).toBe("openshift-v4.15.10");
  expect(policies().map(({ json }) => json)).toMatchObject([{ schedule_type: "manual", version: "4.15.10" }]);
  await expect(resource.plan(at("4.15.9"))).rejects.toThrow("cannot be downgraded to openshift-v4.15.9");
});

test("a cluster that is replaced anyway may take a lower version", async () => {
  const { resource } = await running("4.15.9");
  expect((await resource.apply(at("4.15.2", { name: "other" }))).action).toBe("replace");
});

test("a version that is not an id is refused at plan, with the form", async () => {
  const { resource } = await running("4.15.9");
  await expect(resource.plan({ ...osd, version: "4.15.10" })).rejects.toThrow('such as "openshift-v4.15.9"');
});

test("an upgrade made elsewhere is shown and never undone", async () => {
  const { h, resource, record, policies } = await running("4.15.2");
  record.versionId = "openshift-v4.15.10";
  expect(await resource.apply(at("4.15.2"))).toMatchObject({
    action: "none",
    state: { version: record.versionId },
  });
  expect(h.warnings.join()).toContain("upgraded elsewhere");
  await resource.apply(at("4.15.2", { compute_nodes: 4 }));
  await expect(resource.plan(at("4.15.9"))).rejects.toThrow("cannot be downgraded");
  await resource.apply(at("4.15.10", { compute_nodes: 4 }));
  expect([record.versionId, policies()]).toEqual(["openshift-v4.15.10", []]);
});

test("nor are later ones, once the configuration has caught up with the first", async () => {
  const { resource, record, policies } = await running("4.15.2");
  record.versionId = "openshift-v4.15.9";
  await resource.apply(at("4.15.9"));
  for (const release of ["4.15.10", "4.16.1"]) {
    record.versionId = `openshift-v${release}`;
    expect((await resource.apply(at("4.15.9"))).action).toBe("none");
  }
  expect(policies()).toEqual([]);

  await resource.apply(at("4.17.3"));
  await expect(resource.plan(at("4.15.9"))).rejects.toThrow("cannot be downgraded");
});

test("nor is it undone from the origin's state, or with no version configured", async () => {
  const { ocm, h } = await setup();
  const record = existingCluster(ocm);
  const resource = h.resource(cluster);
  await resource.restore({ ...at("4.15.2"), id: record.id });
  for (const config of [at("4.15.2"), osd]) {
    expect(await resource.apply(config)).toMatchObject({
      action: "none",
      state: { version: "openshift-v4.15.9" },
    });
  }
});

test("a wait that times out is resumed without a second policy", async () => {
  const { resource, record, policies } = await running("4.15.2", { upgradeTime: 15 * 60_000 });
  const config = at("4.15.9", { timeouts: { update: "10m" } });
  await expect(resource.apply(config)).rejects.toThrow(/Timed out.*apply again to keep waiting/s);
  expect(resource.state.version).toBe("openshift-v4.15.2");
  await expect(resource.apply(at("4.15.10"))).rejects.toThrow("already has an upgrade to 4.15.9");
  await resource.apply(config);
  expect([record.versionId, policies().length]).toEqual(["openshift-v4.15.9", 1]);
});

test("an upgrade that fails gives the reason, and can be tried again", async () => {
  const { ocm, resource, record } = await running("4.15.2", { upgradeError: "A node would not drain." });
  await expect(resource.apply(at("4.15.9"))).rejects.toThrow("A node would not drain.");
  ocm.settings.upgradeError = undefined;
  await resource.apply(at("4.15.9"));
  expect(record.versionId).toBe("openshift-v4.15.9");
});

test("with wait = false, nothing is planned while the upgrade runs, and it is planned again if cancelled", async () => {
  const { resource, record } = await running("4.15.2", { upgradeTime: Infinity });
  const config = at("4.15.9", { wait: false });
  await resource.apply(config);
  expect(await resource.apply(config)).toMatchObject({
    action: "none",
    state: { version: "openshift-v4.15.2" },
  });
  record.upgrades.clear();
  expect((await resource.plan(config)).action).toBe("update");
});

test("with wait = false, the version before the upgrade is then a downgrade too", async () => {
  const { ocm, resource } = await running("4.15.2", { upgradeTime: Infinity });
  await resource.apply(at("4.15.9", { wait: false }));
  await resource.refresh();
  ocm.settings.upgradeTime = 0;
  await expect(resource.plan(at("4.15.2"))).rejects.toThrow("cannot be downgraded");
});

test("a gate is shown, and agreed to only on request", async () => {
  const { resource, record } = await running("4.15.9");
  await expect(resource.apply(at("4.16.1", { upgrade_acknowledgements_for: "4.15" }))).rejects.toThrow(
    /deprecated Kubernetes APIs.*upgrade_acknowledgements_for = "4.16"/s,
  );
  expect(record.agreedGates.size).toBe(0);
  await resource.apply(at("4.16.1", { upgrade_acknowledgements_for: "4.16" }));
  expect(record.versionId).toBe("openshift-v4.16.1");
});

test.each([
  ["4.17.3", /not an available upgrade.*Available: openshift-v4.15.10, openshift-v4.16.1\./],
  ["4.15.11-fast", /Available: openshift-v4.15.10-fast, openshift-v4.16.1-fast\./],
  ["4.15.10-candidate", /cannot move to channel group candidate/],
])("%s is out of reach, and is refused at plan", async (release, message) => {
  const { resource } = await running("4.15.9");
  await expect(resource.plan(at(release))).rejects.toThrow(message);
});

test("a version that is known only at apply, or that needs agreement, fails with nothing else changed", async () => {
  const { resource, record } = await running("4.15.9");
  const atPlan = { ...osd, compute_nodes: 4, version: Unknown };
  await expect(resource.apply(at("4.17.3-fast", { compute_nodes: 4 }), { atPlan })).rejects.toThrow(
    "not an available upgrade",
  );
  await expect(resource.apply(at("4.16.1-fast", { compute_nodes: 4 }))).rejects.toThrow(
    "needs your agreement",
  );
  expect([record.versionId, record.pools.get("worker").replicas]).toEqual(["openshift-v4.15.9", 2]);
});

test.each(["4.15.9-fast", "4.15.10-fast"])(
  "%s also moves the cluster to that channel group",
  async (release) => {
    const { resource, record } = await running("4.15.9");
    await resource.apply(at(release));
    expect(record.versionId).toBe(`openshift-v${release}`);
  },
);

test.each([
  ["started", undefined],
  ["scheduled", "was removed elsewhere"],
])("a policy that goes away when %s gives the error %s", async (value, message) => {
  const runs = (release) => ({
    id: "123",
    state: "ready",
    version: { id: `openshift-v${release}`, available_upgrades: ["4.15.9"] },
  });
  const [before, after, none] = [runs("4.15.2"), runs("4.15.9"), { total: 0 }];
  const policy = { id: "1", version: "4.15.9" };
  const firstLook = [{ total: 1, items: [policy] }, { value }, before];
  const [refresh, plan] = [
    [before, notFound],
    [before, none],
  ];
  const rest = [none, before, none, after, after, after, notFound];
  const script = [...refresh, ...plan, ...plan, before, none, policy, policy, ...firstLook, ...rest];
  const resource = connect(await scripted(...script)).resource(cluster);
  await resource.restore({ ...at("4.15.2"), id: "123" });
  const error = await resource.apply(at("4.15.9")).then(
    () => undefined,
    (error) => error.message,
  );
  expect(error).toEqual(message && expect.stringContaining(message));
});
