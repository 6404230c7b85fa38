import { assertNoSecrets, harness } from "terrasmith/testing";
import { expect, it } from "vitest";
import { clusterHealth } from "../data-sources/cluster-health.js";
import { ephemeralClusterHealth } from "../ephemeral/cluster-health.js";
import plugin from "../index.js";
import { certify } from "../simulator/pki.js";
import { failure } from "./fixtures/lab.js";
import { countPauses, failuresOf, HOUR, runningCluster } from "./fixtures/running-cluster.js";

async function healthyCluster(options = {}) {
  const cluster = await runningCluster(options);
  const h = harness(plugin);
  expect((await h.read(clusterHealth, cluster.health)).id).toBe("cluster_health");
  expect(h.warnings).toEqual([]);
  return cluster;
}

it("names each check of Talos that fails, with its node", async () => {
  const { health, add, second, worker } = await healthyCluster();
  const [stray, gone] = [await add("controlplane"), await add("worker")];
  stray.joins = false;
  gone.powerOff();
  second.condition.diagnostics = ["two addresses overlap"];
  Object.assign(worker.condition, { kubeletProblem: "connection refused", ephemeralSize: 2 ** 30 });
  expect(
    await failuresOf({
      ...health,
      control_plane_nodes: [...health.control_plane_nodes, stray.address],
      worker_nodes: [worker.address, gone.address],
    }),
  ).toEqual([
    "Timed out after 10m while waiting for the cluster to be healthy.",
    expect.stringMatching(/^- Talos API on 192.0.2.5: .*connection refused/),
    "- etcd on 192.0.2.4: the service is Preparing (Running pre state). Has the cluster been bootstrapped?",
    "- kubelet on 192.0.2.3: the service is not healthy (connection refused)",
    "- boot sequence on 192.0.2.4: its stage is booting, not running",
    "- diagnostics on 192.0.2.2: two addresses overlap",
    "- disk size on 192.0.2.3: its EPHEMERAL volume has 1024 MiB, and Talos needs 3932 MiB",
  ]);
});

it("names each check of Kubernetes that fails, unless they are skipped", async () => {
  const { site, health, first, second, worker } = await healthyCluster();
  first.condition.registered = false;
  Object.assign(second.condition, { crashing: ["kube-scheduler"], cordoned: true });
  Object.assign(worker.condition, { crashing: ["kube-proxy", "kube-dns"], notReady: "no network" });
  expect((await failuresOf(health)).slice(1)).toEqual([
    "- registration on 192.0.2.1: Kubernetes has no node node-1",
    "- kube-scheduler on 192.0.2.2: pod kube-scheduler-node-2 is not ready (CrashLoopBackOff)",
    "- scheduling on 192.0.2.2: node-2 is cordoned",
    "- readiness on 192.0.2.3: node-3 is not ready (no network)",
    "- kube-proxy on 192.0.2.3: pod kube-proxy-node-3 is not ready (CrashLoopBackOff)",
    "- CoreDNS on 192.0.2.3: pod kube-dns-node-3 is not ready (CrashLoopBackOff)",
  ]);

  site.faults.inject({ kind: "html", match: /^GET /, lasting: true });
  expect((await failuresOf(health))[1]).toMatch(
    /^- Kubernetes API: GET .*nodes answered 404 Not Found, an HTML page/,
  );
  await harness(plugin).open(ephemeralClusterHealth, { ...health, skip_kubernetes_checks: true });
});

it("passes over nodes that it was not told of, however ill, and names them", async () => {
  const { health, first, second, worker } = await healthyCluster();
  Object.assign(worker.condition, {
    notReady: "no network",
    cordoned: true,
    crashing: ["kube-proxy", "kube-dns"],
  });
  second.condition.crashing = ["kube-apiserver"];
  const h = harness(plugin);
  // The same node by its name, and listed twice.
  await h.read(clusterHealth, {
    ...health,
    control_plane_nodes: [first.hostname],
    worker_nodes: [" NODE-1\n"],
  });
  expect(h.warnings).toEqual([expect.stringContaining("nodes that were not checked: node-2, node-3.")]);
});

it("finds two clusters where there should be one, and a worker in the wrong list", {
  tags: ["slow"],
}, async () => {
  const { health, second, worker } = await runningCluster();
  second.founder = second;
  const control_plane_nodes = [...health.control_plane_nodes, worker.address];
  expect((await failuresOf({ ...health, control_plane_nodes })).slice(1)).toEqual([
    "- etcd on 192.0.2.3: it has no such service. If it is a worker, list it in worker_nodes",
    "- etcd members on 192.0.2.2: it sees node-2 (192.0.2.2), but 192.0.2.1 sees node-1 (192.0.2.1)",
  ]);
});

it("gives up at once on too little memory, which is not a container's to lack", {
  tags: ["slow"],
}, async () => {
  const { health, worker } = await runningCluster();
  worker.condition.memory = 2 ** 29;
  await expect(harness(plugin).read(clusterHealth, health)).rejects.toThrow(
    /cannot become healthy.*memory on 192.0.2.3: it has 512 MiB, and Talos needs 874 MiB/s,
  );
  worker.condition.platformMode = "container";
  await harness(plugin).read(clusterHealth, health);
});

it("does not wait for what the configuration leaves to the user", { tags: ["slow"] }, async () => {
  const cluster = { network: { cni: { name: "none" } }, proxy: { disabled: true } };
  const { health, worker } = await runningCluster({ minor: 13, cluster });
  Object.assign(worker.condition, { notReady: "no network", crashing: ["kube-dns"] });
  expect((await harness(plugin).read(clusterHealth, health)).id).toBe("cluster_health");
});

it("leaves out the checks that an old Talos cannot answer", { tags: ["slow"] }, () =>
  healthyCluster({ minor: 6 }),
);

it("goes on to the next endpoint if one is down, blank or a worker", { tags: ["slow"] }, async () => {
  const { site, health, add, worker } = await runningCluster();
  const [down, blank] = [await add("worker"), await site.addNode()];
  down.powerOff();
  const endpoints = [down.endpoint, blank.endpoint, worker.endpoint, `https://${health.endpoints[0]}`];
  expect((await harness(plugin).read(clusterHealth, { ...health, endpoints })).id).toBe("cluster_health");
});

it("waits as long as it is told to, in both types", { tags: ["slow"] }, async () => {
  const { health, worker } = await healthyCluster();
  const config = { ...health, skip_kubernetes_checks: true };
  const h = harness(plugin);
  countPauses(1000 * HOUR, (elapsed) => {
    worker.condition.booting = elapsed % (3000 * HOUR) > 0;
  });
  worker.condition.booting = true;
  await h.read(clusterHealth, { ...config, timeouts: { read: "3001h" } });
  worker.condition.booting = true;
  await h.open(ephemeralClusterHealth, { ...config, timeout: "3001h" });
  worker.condition.booting = true;
  await expect(h.open(ephemeralClusterHealth, { ...config, timeout: "1500h" })).rejects.toThrow(
    /Timed out after 1500h.*boot sequence on 192.0.2.3/s,
  );
});

it("says who has not answered when the time is up in the middle of a call", { tags: ["slow"] }, async () => {
  const { site, health } = await runningCluster();
  const { limits } = countPauses();
  const timeUp = () => [...limits].find(({ at }) => at === 3000)?.expire();
  site.faults.inject({ kind: "silence", lasting: true, onHit: timeUp });
  await expect(harness(plugin).open(ephemeralClusterHealth, { ...health, timeout: "3s" })).rejects.toThrow(
    /Timed out after 3s.*Talos API on 192.0.2.1: no answer yet/s,
  );
});

it.each(["cut-before", "truncate", "server-error", "html", "throttle"] as const)(
  "outlasts %s from a node and from Kubernetes",
  { tags: ["slow"] },
  async (kind) => {
    const { site, health, first } = await runningCluster();
    countPauses(1);
    for (const match of [/State\/List/, /Kubeconfig/, /pods/]) {
      site.faults.inject({ kind, match });
      await harness(plugin).read(clusterHealth, {
        ...health,
        control_plane_nodes: [first.address],
        worker_nodes: [],
      });
      expect(site.faults.hits).toBe(1);
    }
  },
);

it("takes a reader's certificate for the checks of Talos, and shows no key when it is not enough", async () => {
  const { health, authority } = await runningCluster();
  const { cert, key } = await certify({ subject: "O=os:reader", issuer: authority });
  const client_configuration = {
    ...health.client_configuration,
    client_certificate: btoa(cert),
    client_key: btoa(key),
  };
  const config = { ...health, client_configuration };
  const h = harness(plugin);
  await h.read(clusterHealth, { ...config, skip_kubernetes_checks: true });
  const read = await failure(h.read(clusterHealth, config));
  expect(read).toContain("The Kubernetes checks need a client certificate with the os:admin role");
  assertNoSecrets([key], {
    read,
    opened: await failure(h.open(ephemeralClusterHealth, config)),
    logs: `${h.logs}.`,
  });
});

it.each([
  [{ endpoints: [] }, "endpoints must"],
  [{ control_plane_nodes: ["10.0.0.1/24"] }, "control_plane_nodes[0] must be a host name or IP address"],
  [{ timeout: "ten minutes" }, "timeout must be a duration"],
])("refuses %j before it calls a node", async (wrong, message) => {
  const pem = btoa("-----BEGIN X-----\nAAAA\n-----END X-----");
  const client_configuration = { ca_certificate: pem, client_certificate: pem, client_key: pem };
  const config = {
    client_configuration,
    endpoints: ["127.0.0.1:1"],
    control_plane_nodes: ["127.0.0.1"],
    ...wrong,
  };
  await expect(harness(plugin).open(ephemeralClusterHealth, config)).rejects.toThrow(message);
});
