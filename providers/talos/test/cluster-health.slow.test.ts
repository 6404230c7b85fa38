import { harness } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { startKubeApiserver } from "../../../test/support/kube-apiserver/index.js";
import { describeWith } from "../../../test/support/tools.js";
import { clusterHealth } from "../data-sources/cluster-health.js";
import plugin from "../index.js";
import { collections, objectsOf } from "../simulator/kubernetes-objects.js";
import { certify } from "../simulator/pki.js";
import { failuresOf, runningCluster } from "./fixtures/running-cluster.js";
import { talosctlFolder } from "./fixtures/talosctl.js";

/** A real API server that takes the kubeconfigs of simulated nodes, and their `cluster` section for it. */
async function realKubernetes() {
  const authority = await certify({ subject: "O=kubernetes", algorithm: "ec" });
  const kube = await startKubeApiserver(authority.cert);
  onTestFinished(() => kube.stop());
  const ca = { crt: btoa(`${authority.cert.trim()}\n${kube.certificates.ca}`), key: btoa(authority.key) };
  async function send(method: string, path: string, body?: unknown) {
    const { status, text } = await kube.request(method, path, body);
    expect(status, text).toBeLessThan(300);
  }
  return { send, cluster: { ca, controlPlane: { endpoint: kube.url } } };
}

describeWith(["etcd", "kube-apiserver"], "talos_cluster_health on a real kube-apiserver", () => {
  it("follows a cluster from empty to healthy, through pages of other nodes, and back", async () => {
    const { send, cluster } = await realKubernetes();
    const { site, health } = await runningCluster({ cluster });
    expect((await failuresOf(health)).slice(1)).toEqual(
      [1, 2, 3].map((number) => `- registration on 192.0.2.${number}: Kubernetes has no node node-${number}`),
    );

    // No controller or kubelet runs, so their work is done here. The listed nodes sort onto the second page.
    for (let number = 0; number < 260; number++) {
      await send("POST", "/api/v1/nodes", { metadata: { name: `autoscaled-${number}` } });
    }
    const objects = objectsOf(site.machines);
    for (const [path, kind] of Object.entries(collections)) {
      for (const { status, ...object } of objects[kind]) {
        await send("POST", path, object);
        await send("PATCH", `${path}/${object.metadata.name}/status`, { status });
      }
    }
    const h = harness(plugin);
    await h.read(clusterHealth, health);
    expect(h.warnings).toEqual([expect.stringMatching(/not checked: autoscaled-0, .*, 250 more/)]);

    const pods = "/api/v1/namespaces/kube-system/pods";
    await send("PATCH", "/api/v1/nodes/node-3", { spec: { unschedulable: true } });
    // With no kubelet to end it, a deleted pod stays and still says that it is ready.
    await send("DELETE", `${pods}/kube-scheduler-node-1`);
    await send("PATCH", `${pods}/kube-proxy-node-2/status`, { status: { phase: "Failed" } });
    await send("POST", pods, {
      metadata: { name: "unplaced", labels: { "k8s-app": "kube-dns" } },
      spec: { containers: [{ name: "dns", image: "dns" }] },
    });
    expect((await failuresOf(health)).slice(1)).toEqual([
      "- kube-scheduler on 192.0.2.1: it has no pod yet",
      "- kube-proxy on 192.0.2.2: it has no pod yet",
      "- scheduling on 192.0.2.3: node-3 is cordoned",
      "- CoreDNS: pod unplaced is not ready (no reason given)",
    ]);
  }, 300_000);
});

describeWith(["talosctl"], "the simulator's health and disks, with talosctl as its client", (program) => {
  const talosctl = talosctlFolder(program);

  it("passes `talosctl health`, fails it where the provider does, and lists disks", async () => {
    const { site, encoded, first, second, worker } = await runningCluster();
    const { ca_certificate: ca, client_certificate: crt, client_key: key } = encoded;
    const context = { endpoints: [first.endpoint], ca, crt, key };
    talosctl.write("talosconfig", stringify({ context: "lab", contexts: { lab: context } }));
    const run = (...args: string[]) => talosctl.run(...args, "--talosconfig", "talosconfig");
    const nodes = [
      "--control-plane-nodes",
      `${first.address},${second.address}`,
      "--worker-nodes",
      worker.address,
    ];
    const health = (timeout: string) => run("health", "--server=false", "--wait-timeout", timeout, ...nodes);

    await health("100s");
    worker.condition.diagnostics = ["two addresses overlap"];
    await expect(health("5s")).rejects.toThrow("192.0.2.3: two addresses overlap");

    const blank = await site.addNode();
    for (const listing of [
      await run("get", "disks", "-n", worker.address, "-o", "yaml"),
      await talosctl.run("get", "disks", "--insecure", "-n", blank.endpoint, "-o", "yaml"),
    ]) {
      expect(listing).toMatch(/dev_path: \/dev\/nvme0n1\s+size: 2000398934016\s+pretty_size: 2.0 TB/);
    }
  }, 200_000);
});
