import { Unknown } from "terrasmith";
import { expect, test } from "vitest";
import { existingCluster } from "../../../shared/ocm/test/fixtures/service.js";
import { setup } from "../../test/fixtures/setup.js";
import { machinePool } from "./index.js";

const labels = { workload: "batch" };
const taints = [
  { key: "workload", value: "batch", effect: "NoSchedule" },
  { key: "spot", effect: "NoExecute" },
];
const autoscaling = { autoscaling_enabled: true, min_replicas: 0, max_replicas: 5 };

async function start(fields = {}) {
  const { ocm, h } = await setup();
  const cluster = existingCluster(ocm, fields);
  const base = { cluster: cluster.id, name: "web", machine_type: "r5.xlarge" };
  return { ocm, h, base, pool: h.resource(machinePool), held: () => cluster.pools.get("web"), cluster };
}

test("size, autoscaling, labels and taints change in place", async () => {
  const { base, pool, held } = await start();
  await pool.apply({ ...base, replicas: 2, labels, taints });
  expect(held()).toMatchObject({ replicas: 2, labels, taints: expect.arrayContaining(taints) });

  expect((await pool.apply({ ...base, ...autoscaling, labels: { other: "1" } })).action).toBe("update");
  expect(held()).toMatchObject({
    replicas: undefined,
    autoscaling: { min_replicas: 0, max_replicas: 5 },
    taints: [],
  });
  expect(held().labels).toEqual({ other: "1" });

  expect((await pool.apply({ ...base, replicas: 0 })).action).toBe("update");
  expect([held().replicas, held().autoscaling, held().labels]).toEqual([0, undefined, {}]);
});

test.each([{ name: "other" }, { machine_type: "m5.xlarge" }, { cluster: Unknown }])(
  "%j replaces it",
  async (change) => {
    const { base, pool } = await start();
    await pool.apply({ ...base, replicas: 2 });
    expect((await pool.plan({ ...base, replicas: 2, ...change })).action).toBe("replace");
  },
);

test.each([
  { replicas: 7 },
  { labels },
  { taints },
  { replicas: undefined, autoscaling: { min_replicas: 1, max_replicas: 2 } },
])("%j set elsewhere is drift, and is undone", async (drift) => {
  const { base, pool, held } = await start();
  await pool.apply({ ...base, replicas: 2 });
  Object.assign(held(), drift);
  expect((await pool.apply({ ...base, replicas: 2 })).action).toBe("update");
  expect(held()).toMatchObject({ replicas: 2, autoscaling: undefined });
});

test("the machine type may be in another case, or end in a newline", async () => {
  const { base, pool, held } = await start();
  await pool.apply({ ...base, replicas: 2, machine_type: "R5.XLarge\n" });
  expect(held().instance_type).toBe("r5.xlarge");
  expect((await pool.plan({ ...base, replicas: 2 })).action).toBe("none");
});

test("a pool from the origin's state keeps the labels and taints that were set elsewhere", async () => {
  const { base, pool, held, cluster } = await start();
  cluster.pools.set("web", { id: "web", instance_type: "r5.xlarge", replicas: 2, labels, taints });
  await pool.restore({ ...base, id: "web", replicas: 2 });
  expect((await pool.plan({ ...base, replicas: 2 })).action).toBe("none");
  await pool.apply({ ...base, replicas: 3 });
  expect(held()).toMatchObject({ replicas: 3, labels, taints });
});

test.each([
  [{}, "replicas is required unless"],
  [{ replicas: -1 }, "at least 0"],
  [{ ...autoscaling, replicas: 2 }, "replicas cannot be set when"],
  [{ autoscaling_enabled: true, min_replicas: 1 }, "also requires min_replicas and max_replicas"],
  [{ ...autoscaling, min_replicas: 6 }, "max_replicas must be at least min_replicas"],
  [{ replicas: 1, taints: [{ key: "a", effect: "noschedule" }] }, '"NoSchedule"'],
  [{ replicas: 1, cluster: "../other" }, "the id of a cluster"],
])("%j is refused at plan", async (change, message) => {
  const { base, pool } = await start();
  await expect(pool.plan({ ...base, ...change })).rejects.toThrow(message);
});

test.each([
  [{ machine_type: "r5.xlarg" }, /not offer "r5.xlarg" as machine_type.*offers r5.xlarge, r5.2xlarge/],
  [{ machine_type: "custom-4-16384" }, "does not offer"],
  [{ machine_type: "m5.xlarge", replicas: 4 }, "replicas must be a multiple of 3"],
  [{ name: "batch", replicas: undefined, ...autoscaling }, "max_replicas must be a multiple of 3"],
  [{ name: "worker" }, 'already has a machine pool "worker"'],
])("a replacement with %j is refused before the pool is destroyed", async (change, message) => {
  const { base, pool, held } = await start({ multi_az: true });
  await pool.apply({ ...base, replicas: 3 });
  await expect(pool.apply({ ...base, replicas: 3, ...change })).rejects.toThrow(message);
  expect(held().instance_type).toBe("r5.xlarge");
});

test("a change that the service ignores is an error", async () => {
  const { ocm, base, pool, held } = await start();
  await pool.apply({ ...base, replicas: 2 });
  const onHit = () => Object.assign(held(), { replicas: 2 });
  ocm.faults.inject({ kind: "none", match: /GET .*web$/, lasting: true, onHit });
  await expect(pool.apply({ ...base, replicas: 3 })).rejects.toThrow("another value for replicas");
});

test("the last pool that can run workloads is not replaced, and only leaves the state", async () => {
  const { h, base, pool, cluster } = await start();
  const worker = { ...base, name: "worker", machine_type: "m5.xlarge", replicas: 2 };
  await h.resource(machinePool).apply({ ...base, replicas: 2, taints });
  await pool.import("prod,worker");
  await expect(pool.apply({ ...worker, replicas: 0 })).rejects.toThrow("must stay in one machine pool");
  await expect(pool.plan({ ...worker, machine_type: "r5.xlarge" })).rejects.toThrow("Add another pool");
  await pool.plan({ ...worker, name: "other" });
  await pool.destroy();
  expect(h.warnings).toEqual([
    expect.stringContaining("Without create_before_destroy"),
    expect.stringContaining("OCM keeps it"),
  ]);
  expect([pool.state, cluster.pools.has("worker")]).toEqual([undefined, true]);

  await h.resource(machinePool).apply({ ...base, name: "other", replicas: 2 });
  await pool.import("prod,worker");
  await pool.destroy();
  expect(cluster.pools.has("worker")).toBe(false);
});
