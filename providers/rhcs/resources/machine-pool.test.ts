import { expect, test } from "vitest";
import { machinePoolData } from "../data-sources/machine-pool.js";
import { classicCluster, inCluster } from "../test/fixtures/parts.js";
import { machinePool } from "./machine-pool.js";

const web = { name: "web", machine_type: "r5.xlarge", replicas: 3 };
const worker = { name: "worker", machine_type: "m5.xlarge", replicas: 3 };
const zones = ["us-east-1a", "us-east-1b", "us-east-1c"];
const spread = (ocm) => classicCluster(ocm, { multi_az: true, nodes: { availability_zones: zones } });
const taints = [{ key: "tier", value: "", schedule_type: "NoSchedule" }];

test("moves between a fixed size and autoscaling, and clears labels and taints", async () => {
  const { cluster, apply } = await inCluster(machinePool, classicCluster, web);
  await apply({
    replicas: null,
    autoscaling_enabled: true,
    min_replicas: 0,
    max_replicas: 4,
    labels: { a: "1" },
    taints,
  });
  expect(cluster.pools.get("web")).toMatchObject({
    autoscaling: { min_replicas: 0, max_replicas: 4 },
    taints: [{ key: "tier", effect: "NoSchedule" }],
  });
  await apply({ autoscaling_enabled: false, use_spot_instances: false });
  expect(cluster.pools.get("web")).toMatchObject({
    replicas: 3,
    autoscaling: undefined,
    labels: {},
    taints: [],
  });
});

test.each([
  [{}, { multi_availability_zone: true, availability_zone: "", availability_zones: zones }],
  [{ multi_availability_zone: false, replicas: 1 }, { availability_zone: "us-east-1a" }],
  [{ availability_zone: " US-EAST-1B\n", replicas: 1 }, { multi_availability_zone: false }],
])("%j places a pool in a cluster with three zones", async (config, state) => {
  const { apply } = await inCluster(machinePool, spread, web);
  expect((await apply(config)).state).toMatchObject(state);
});

test.each([
  [{ replicas: 2 }, "replicas must be a multiple of 3"],
  [{ availability_zone: "us-west-2a" }, "must be one of the cluster's: us-east-1a"],
  [
    { availability_zone: "us-east-1a", multi_availability_zone: true },
    "cannot be true in a pool with one zone",
  ],
  [{ replicas: null }, "replicas is required unless autoscaling_enabled is true"],
  [{ autoscaling_enabled: true, min_replicas: 3, max_replicas: 6 }, "replicas cannot be set"],
  [{ min_replicas: 3 }, "cannot be set unless autoscaling_enabled is true"],
  [{ max_spot_price: 1 }, "also requires use_spot_instances"],
  [{ disk_size: 20 }, "between 128 and 16384"],
])("%j is refused before any POST", async (config, message) => {
  const { apply, bodies } = await inCluster(machinePool, spread, web);
  await expect(apply(config)).rejects.toThrow(message);
  expect(bodies("POST")).toEqual([]);
});

test.each([
  { name: "api" },
  { machine_type: "m5.xlarge" },
  { disk_size: 400 },
  { use_spot_instances: true },
  { aws_tags: { a: "1" } },
])("%j is refused at plan", async (edit) => {
  const { apply, plan } = await inCluster(machinePool, classicCluster, web);
  await apply();
  await expect(plan(edit)).rejects.toThrow(`${Object.keys(edit)} cannot be changed`);
});

test("the default pool is taken over, and only leaves the state while it is the last", async () => {
  const { h, cluster, resource, apply, bodies } = await inCluster(machinePool, classicCluster, worker);
  await expect(apply({ machine_type: "r5.xlarge" })).rejects.toThrow('default pool "worker" is "m5.xlarge"');
  expect(resource.state).toBeUndefined();
  await apply({ labels: { a: "1" } });
  expect([bodies("POST"), cluster.pools.get("worker").replicas]).toEqual([[], 3]);
  await resource.destroy();
  expect([cluster.pools.size, h.warnings.join()]).toEqual([1, expect.stringContaining("left the state")]);

  cluster.pools.clear();
  await expect(apply()).rejects.toThrow("cannot make it again");
});

test("a refused delete is an error, unless ignore_deletion_error is set", async () => {
  const { h, cluster, resource, apply } = await inCluster(machinePool, classicCluster, web);
  await apply();
  cluster.state = "hibernating";
  await expect(resource.destroy()).rejects.toThrow("is not ready");
  await apply({ ignore_deletion_error: true });
  await resource.destroy();
  expect([resource.state, h.warnings.join()]).toEqual([undefined, expect.stringContaining("is not ready")]);
});

test("an import and the data source give the pool's own tags, not those that it inherits", async () => {
  const { h, cluster, resource, apply } = await inCluster(machinePool, classicCluster, web);
  cluster.body.aws = { tags: { team: "billing" } };
  await apply({ aws_tags: { a: "1" }, use_spot_instances: true, max_spot_price: 0.25 });
  await resource.verifyImport();
  expect(await h.read(machinePoolData, { cluster: cluster.id, id: "web" })).toMatchObject({
    name: "web",
    replicas: 3,
    max_spot_price: 0.25,
    aws_tags: { a: "1" },
  });
});
