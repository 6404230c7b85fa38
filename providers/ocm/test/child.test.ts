// What holds for each of the resources inside a cluster.
import { describe, expect, test } from "vitest";
import { existingCluster, scripted } from "../../shared/ocm/test/fixtures/service.js";
import { groupMembership } from "../resources/group-membership.js";
import { identityProvider } from "../resources/identity-provider/index.js";
import { machinePool } from "../resources/machine-pool/index.js";
import { connect, setup } from "./fixtures/setup.js";

const htpasswd = { username: "ann", password: "A-long-passw0rd" };

describe.each([
  {
    type: machinePool,
    config: { name: "web", machine_type: "r5.xlarge", replicas: 2 },
    path: "machine_pools",
    body: { kind: "MachinePool", id: "web", instance_type: "r5.xlarge", replicas: 2 },
    held: (cluster) => cluster.pools,
  },
  {
    type: identityProvider,
    config: { name: "web", htpasswd },
    path: "identity_providers",
    body: { kind: "IdentityProvider", type: "HTPasswdIdentityProvider", name: "web", htpasswd },
    held: (cluster) => cluster.identityProviders,
  },
  {
    type: groupMembership,
    config: { group: "cluster-admins", user: "web" },
    path: "groups/cluster-admins/users",
    body: { kind: "User", id: "web" },
    held: (cluster) => cluster.groups.get("cluster-admins"),
  },
])("$type.name", ({ type, config, path, body, held }) => {
  const names = (cluster) =>
    [...held(cluster).values()].map((it) => it.body?.name ?? it.id ?? it).filter((name) => name !== "worker");

  async function start(settings = {}) {
    const { ocm, h } = await setup(settings);
    const cluster = existingCluster(ocm);
    const resource = h.resource(type);
    return { ocm, h, cluster, resource, apply: () => resource.apply({ cluster: cluster.id, ...config }) };
  }

  test("reads a ready cluster once, sends only what was configured, and takes a sparse reply", async () => {
    const server = await scripted({ id: "123", state: "ready" }, { id: "web" }, { id: "web" });
    const { state } = await connect(server)
      .resource(type)
      .apply({ cluster: "123", ...config });
    // The last is the refresh of the plan that follows.
    expect(server.sent()).toEqual([
      "GET /clusters/123",
      `POST /clusters/123/${path}`,
      `GET /clusters/123/${path}/web`,
    ]);
    expect(server.requests[1].json).toEqual(body);
    expect(state).toMatchObject({ id: "web", ...config });
  });

  test("waits for a cluster that is installing", async () => {
    const { cluster, apply } = await start({ installTime: 60_000 });
    cluster.state = "installing";
    await apply();
    expect(names(cluster)).toEqual(["web"]);
  });

  test.each(["error", "uninstalling", "hibernating", "missing"])(
    "fails at once if the cluster is %s",
    async (state) => {
      const { ocm, cluster, apply } = await start({ uninstallTime: Infinity });
      Object.assign(cluster, { state, error: "Its own reason" });
      if (state === "missing") ocm.clusters.clear();
      await expect(apply()).rejects.toThrow(
        state === "missing" ? `Cluster '${cluster.id}' not found` : "Its own reason",
      );
      expect(ocm.sent()).toHaveLength(1);
    },
  );

  test("is found again when the reply to its POST is lost", async () => {
    const { ocm, cluster, apply } = await start();
    ocm.faults.inject({ kind: "cut-after", match: /POST/ });
    await apply();
    expect([ocm.faults.hits, names(cluster)]).toEqual([1, ["web"]]);
  });

  test("is not taken over, and the error gives an import that works, as does one by the cluster's id or name", async () => {
    const { h, cluster, apply } = await start();
    const { state } = await apply();
    const error = await h
      .resource(type)
      .apply({ cluster: cluster.id, ...config })
      .catch((error) => error);
    for (const id of [
      /terraform import \S+ (\S+)/.exec(error.message)[1],
      `${cluster.id},${state.id}`,
      `prod,${state.id}`,
    ]) {
      const imported = h.resource(type);
      await imported.import(id);
      const after = await imported.apply({ cluster: cluster.id, ...config });
      expect(after).toEqual({ action: expect.stringMatching(/none|update/), state });
    }
  });

  test("an import from a cluster that does not exist says so", async () => {
    const { resource } = await start();
    await expect(resource.import("staging,web")).rejects.toThrow('No cluster has the id or name "staging"');
  });

  test("is not replaced into a cluster that is missing or will not become ready", async () => {
    const { ocm, resource, apply } = await start();
    await apply();
    await expect(resource.plan({ ...config, cluster: "typo" })).rejects.toThrow(
      'No cluster has the id "typo"',
    );
    const other = Object.assign(existingCluster(ocm, { name: "other" }), { state: "hibernating" });
    await expect(resource.plan({ ...config, cluster: other.id })).rejects.toThrow("Resume it first");
    other.state = "ready";
    expect((await resource.plan({ ...config, cluster: other.id })).action).toBe("replace");
  });

  test("is created again if deleted elsewhere, and goes with its cluster", async () => {
    const { ocm, cluster, resource, apply } = await start();
    await apply();
    held(cluster).clear();
    expect((await apply()).action).toBe("create");
    ocm.clusters.clear();
    await resource.refresh();
    expect(resource.state).toBeUndefined();
  });

  test("stays in state if its delete is refused, unless the cluster is uninstalling", async () => {
    const { cluster, resource, apply } = await start({ uninstallTime: Infinity });
    await apply();
    cluster.state = "hibernating";
    await expect(resource.destroy()).rejects.toThrow("is not ready");
    cluster.state = "uninstalling";
    await resource.destroy();
    expect(resource.state).toBeUndefined();
  });
});
