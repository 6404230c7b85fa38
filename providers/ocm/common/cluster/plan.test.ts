import { expect, test } from "vitest";
import { cluster } from "../../resources/cluster.js";
import { onlyCluster, scripted } from "../../test/fixtures/service.js";
import { connect, osd, setup } from "../../test/fixtures/setup.js";

const guarded = { ...osd, delete_protection: true };

test("delete protection refuses a destroy or a replacement at plan, until it is lifted", async () => {
  const { ocm, h } = await setup();
  const resource = h.resource(cluster);
  await resource.apply(guarded);
  expect(onlyCluster(ocm).protected).toBe(true);

  const advice = "Apply delete_protection = false first";
  await expect(resource.destroy()).rejects.toThrow(advice);
  await expect(resource.plan({ ...osd, name: "other", delete_protection: false })).rejects.toThrow(advice);
  await expect(resource.plan({ ...guarded, aws_private_link: true })).rejects.toThrow(advice);
  expect(ocm.sent().filter((request) => request.startsWith("DELETE"))).toEqual([]);

  onlyCluster(ocm).state = "error";
  await resource.apply({ ...osd, delete_protection: false });
  await resource.destroy();
  expect(ocm.clusters.size).toBe(0);
});

test("protection set elsewhere is kept unless configured, and protection lifted elsewhere is restored", async () => {
  const { ocm, h } = await setup();
  const resource = h.resource(cluster);
  await resource.apply(osd);
  onlyCluster(ocm).protected = true;
  expect(await resource.apply(osd)).toMatchObject({ action: "none", state: { delete_protection: true } });
  onlyCluster(ocm).protected = false;
  await resource.apply(guarded);
  expect(onlyCluster(ocm).protected).toBe(true);
});

test("protection is asked for apart when the cluster's reply leaves it out", async () => {
  const server = await scripted({ id: "123", state: "ready" }, { enabled: false });
  const resource = connect(server).resource(cluster);
  await resource.restore({ ...guarded, id: "123" });
  await resource.refresh();
  expect(resource.state.delete_protection).toBe(false);
});

test("protection that cannot be switched on leaves a new cluster untainted, and is planned again", async () => {
  const { ocm, h } = await setup();
  const resource = h.resource(cluster);
  const onHit = () => ocm.faults.hits === 3 && ocm.faults.lift();
  ocm.faults.inject({ kind: "server-error", match: /PATCH/, lasting: true, onHit });
  await expect(resource.apply(guarded)).rejects.toThrow(/not empty.*delete_protection/s);
  expect(h.warnings.join()).toContain("is not protected yet");
  expect((await resource.apply(guarded)).action).toBe("update");
  expect(onlyCluster(ocm).protected).toBe(true);
});

test("a plan for a new cluster sends nothing", async () => {
  const { ocm, h } = await setup();
  expect((await h.resource(cluster).plan({ ...guarded, version: "openshift-v4.15.9" })).action).toBe(
    "create",
  );
  expect(ocm.faults.requests).toEqual([]);
});
