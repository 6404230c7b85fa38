import { expect, test } from "vitest";
import { existingCluster, notFound, onlyCluster, scripted } from "../../shared/ocm/test/fixtures/service.js";
import { cluster } from "../resources/cluster.js";
import { connect, osd, setup } from "./fixtures/setup.js";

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
  const server = await scripted({ id: "123", state: "ready" }, notFound, { enabled: false });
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
  expect((await h.resource(cluster).plan({ ...osd, version: "openshift-v4.15.9" })).action).toBe("create");
  expect(ocm.faults.requests).toEqual([]);
});

test.each([
  [{ product: "ocd" }, /"ocd" as product.*offers osd, rosa/],
  [{ cloud_provider: "amazon" }, /"amazon" as cloud_provider/],
  [{ cloud_region: "us-east1" }, /"us-east1" as cloud_region.*offers us-east-1, us-east-2.* and 13 more/],
  [{ compute_machine_type: "r5.xlarg" }, /"r5.xlarg" as compute_machine_type/],
  [{ name: "other", version: "openshift-v4.14.8" }, /"openshift-v4.14.8" as version/],
  [{ name: "other", compute_nodes: 1 }, /compute_nodes must be at least 2/],
  [{ name: "taken" }, /already has the name "taken"/],
  [{ multi_az: true, compute_nodes: 4 }, /compute_nodes must be a multiple of 3/],
  [{ host_prefix: 22 }, /host_prefix must be from 23 to 26/],
  [
    { cloud_region: "us-west-2", availability_zones: ["us-east-1a"] },
    /"us-east-1a", which is not in us-west-2/,
  ],
  [
    { name: "other", proxy: { http_proxy: "http://proxy", https_proxy: "" } },
    /proxy also requires aws_subnet_ids/,
  ],
  [{ ccs_enabled: true }, /aws_account_id is required/],
  [
    { ccs_enabled: true, aws_account_id: "1", aws_access_key_id_wo: "key" },
    /aws_secret_access_key is required/,
  ],
])(
  "a replacement with %j is refused at plan, as the service would refuse it later",
  async (change, message) => {
    const { ocm, h } = await setup();
    const resource = h.resource(cluster);
    await resource.import(existingCluster(ocm).id);
    existingCluster(ocm, { name: "taken" });
    await expect(resource.plan({ ...osd, ...change })).rejects.toThrow(message);
    await expect(h.resource(cluster).apply({ ...osd, name: "new", ...change })).rejects.toThrow(
      "answered 400",
    );
  },
);

test("a tainted cluster is not replaced while it is protected, nor by one that would be refused", async () => {
  const { ocm, h } = await setup({ installError: "No quota" });
  const resource = h.resource(cluster);
  await expect(resource.apply(osd)).rejects.toThrow("No quota");
  await expect(resource.plan({ ...osd, compute_machine_type: "r5.xlarg" })).rejects.toThrow("does not offer");
  onlyCluster(ocm).protected = true;
  await expect(resource.plan(osd)).rejects.toThrow("which is protected");
});
