import { expect, test } from "vitest";
import { onlyCluster } from "../../shared/ocm/test/fixtures/service.js";
import { classic } from "../test/fixtures/clusters.js";
import { setup } from "../test/fixtures/setup.js";
import { clusterRosaClassic } from "./cluster-rosa-classic.js";
import { clusterWait } from "./cluster-wait.js";

async function installing(settings) {
  const { ocm, h } = await setup(settings);
  await h.resource(clusterRosaClassic).apply(classic);
  return { ocm, cluster: onlyCluster(ocm).id, wait: h.resource(clusterWait) };
}

test("a timeout is an error that says what the cluster waits for, and the next apply waits again", async () => {
  const { ocm, cluster, wait } = await installing({ missingRoles: true, installTime: 10 * 60_000 });
  await expect(wait.apply({ cluster, timeout: 1 })).rejects.toThrow(/Timed out after 1m.*operator roles/s);
  expect([wait.state.ready, wait.tainted]).toEqual([false, true]);
  ocm.settings.missingRoles = false;
  expect((await wait.apply({ cluster })).state.ready).toBe(true);
  ocm.sent();
  await wait.apply({ cluster, timeout: 5 });
  await wait.destroy();
  expect(ocm.sent()).toEqual([]);
});

test("a failed or missing cluster ends the wait at once", async () => {
  const { cluster, wait } = await installing({ installError: "No quota" });
  await expect(wait.apply({ cluster })).rejects.toThrow("No quota");
  await expect(wait.apply({ cluster: "nowhere" })).rejects.toThrow("not found");
});
