import { expect, test } from "vitest";
import { itemsOf } from "../../../shared/ocm/simulator/collections.js";
import { hcpMachinePoolData } from "../../data-sources/hcp-machine-pool.js";
import { held, hostedCluster, inCluster } from "../../test/fixtures/parts.js";
import { hcpMachinePool } from "./index.js";

const aws = { instance_type: "m5.xlarge" };
const web = {
  name: "web",
  subnet_id: "subnet-1",
  replicas: 2,
  auto_repair: true,
  autoscaling: { enabled: false },
  aws_node_pool: aws,
};

async function start(settings = {}) {
  const world = await inCluster(hcpMachinePool, hostedCluster, web, settings);
  return {
    ...world,
    pool: (name = "web") => itemsOf(world.cluster, "node_pools").get(name),
    scheduled: () => held(world.cluster, "node_pools/web/upgrade_policies").map(({ version }) => version),
  };
}

test("everything that can change does so in place, and the data source shows it", async () => {
  const { h, cluster, resource, apply, pool } = await start();
  itemsOf(cluster, "tuning_configs").set("1", { name: "fast" });
  itemsOf(cluster, "kubelet_configs").set("1", { name: "busy" });
  await apply();
  const edited = {
    replicas: null,
    autoscaling: { enabled: true, min_replicas: 0, max_replicas: 4 },
    auto_repair: false,
    tuning_configs: ["fast"],
    kubelet_configs: "busy",
    aws_node_pool: { ...aws, node_drain_grace_period: 30 },
  };
  await apply(edited);
  expect(pool()).toMatchObject({
    autoscaling: { min_replica: 0, max_replica: 4 },
    kubelet_configs: ["busy"],
  });
  const { replicas, ...shown } = edited;
  expect(await h.read(hcpMachinePoolData, { cluster: cluster.id, name: "web" })).toMatchObject(shown);
  await resource.verifyImport();

  await apply({ kubelet_configs: "" });
  expect(pool()).toMatchObject({ replicas: 2, auto_repair: true, tuning_configs: [], kubelet_configs: [] });
});

test("a default pool is taken over as it is, and not if it differs in what cannot change", async () => {
  const { apply, pool, bodies } = await start();
  await expect(apply({ name: "workers", subnet_id: "subnet-2" })).rejects.toThrow(
    'is "subnet-1", and cannot be changed',
  );
  await expect(apply({ name: "workers", aws_node_pool: { ...aws, disk_size: 100 } })).rejects.toThrow(
    "disk_size of",
  );
  await expect(apply({ name: "workers-2" })).rejects.toThrow("cannot make it again");
  const { state } = await apply({ name: "workers", replicas: 5, version: "4.15.9" });
  expect([pool("workers").replicas, state.current_version, bodies("POST")]).toEqual([5, "4.15.9", []]);
});

test.each([
  [{ capacity_reservation_id: "cr-1", capacity_reservation_preference: "open" }, "can only be"],
  [{ capacity_reservation_id: "cr-1", use_spot_instances: true }, "reserved capacity"],
  [{ max_spot_price: 1 }, "also requires use_spot_instances"],
  [{ instance_type: "r5.xlarge" }, "aws_node_pool.instance_type cannot be changed"],
  [{ use_spot_instances: true }, "aws_node_pool.use_spot_instances cannot be changed"],
  [{ additional_security_group_ids: ["sg-1"] }, "cannot be changed"],
])("%j is refused at plan", async (edit, message) => {
  const { apply, plan } = await start();
  await apply();
  await expect(plan({ aws_node_pool: { ...aws, ...edit } })).rejects.toThrow(message);
});

test("an upgrade is scheduled once, can be cancelled, and is asked for again if it fails", async () => {
  const { ocm, resource, apply, plan, scheduled } = await start({ holdUpgrades: true });
  await apply({ version: "4.15.2" });
  await apply({ version: "openshift-v4.15.9" });
  await apply({ version: "4.15.9", replicas: 3 });
  expect(scheduled()).toEqual(["4.15.9"]);
  await apply({ version: "4.15.2" });
  expect(scheduled()).toEqual([]);

  await apply({ version: "4.15.9" });
  Object.assign(ocm.settings, { holdUpgrades: false, upgradeError: "No capacity." });
  expect((await plan({ version: "4.15.9" })).action).toBe("update");
  ocm.settings.upgradeError = undefined;
  await apply({ version: "4.15.9" });
  expect((await resource.refresh()).current_version).toBe("4.15.9");
});

test("an upgrade that was scheduled in an apply that then failed can be taken back", async () => {
  const { apply, scheduled } = await start({ holdUpgrades: true });
  await apply({ version: "4.15.2" });
  await expect(apply({ version: "4.15.9", tuning_configs: ["missing"] })).rejects.toThrow("answered 400");
  expect(scheduled()).toEqual(["4.15.9"]);
  await apply({ version: "4.15.2" });
  expect(scheduled()).toEqual([]);
});

test("catching up with the release that runs leaves another's upgrade alone", async () => {
  const { cluster, apply, pool, scheduled } = await start({ holdUpgrades: true });
  await apply({ version: "4.15.2" });
  pool().version = { id: "openshift-v4.15.9" };
  const policy = { id: "friday", schedule_type: "manual", upgrade_type: "NodePool", version: "4.15.10" };
  itemsOf(cluster, "node_pools/web/upgrade_policies").set(policy.id, policy);
  await apply({ version: "4.15.9" });
  expect(scheduled()).toEqual(["4.15.10"]);
});

test("a downgrade is refused at plan, and a release beyond the control plane's is warned of", async () => {
  const { h, apply, plan } = await start();
  await apply({ version: "4.15.9" });
  await expect(plan({ version: "4.15.2" })).rejects.toThrow("cannot be downgraded");
  await plan({ version: "4.15.10" });
  expect(h.warnings.join()).toContain("must reach 4.15.10 before this pool can");
});

test("a gate stops an upgrade until it is acknowledged", async () => {
  const { cluster, apply, scheduled } = await start({ holdUpgrades: true });
  await apply({ version: "4.15.9" });
  cluster.versionId = "openshift-v4.16.1";
  await expect(apply({ version: "4.16.1" })).rejects.toThrow('set upgrade_acknowledgements_for = "4.16"');
  await apply({ version: "4.16.1", upgrade_acknowledgements_for: "4.16" });
  expect(scheduled()).toEqual(["4.16.1"]);
});

test("a pool that was upgraded elsewhere plans no change", async () => {
  const { apply, plan, pool } = await start();
  await apply({ version: "4.15.2" });
  pool().version = { id: "openshift-v4.15.9" };
  expect((await plan({ version: "4.15.2" })).action).toBe("none");
  expect((await apply({ version: "4.15.2", replicas: 3 })).state.current_version).toBe("4.15.9");
});
