// Upgrades under Terraform, with real etcd members behind the simulated nodes and a real kube-apiserver to drain.
import { statSync } from "node:fs";
import { join } from "node:path";
import { workspace } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import { startKubeApiserver } from "../../../test/support/kube-apiserver/index.js";
import { describeWith } from "../../../test/support/tools.js";
import { etcdSnapshot } from "../actions/etcd-snapshot/index.js";
import { Kubernetes } from "../api/kubernetes/client.js";
import { applyManifest } from "../api/kubernetes/manifests.js";
import { installationOf } from "../simulator/installation.js";
import { proxyManifests } from "../simulator/kubernetes-objects.js";
import { eventually, installer, openFleet, runs } from "./fixtures/fleet.js";
import { entry } from "./fixtures/lab.js";
import { backWithEtcd, inBackground } from "./fixtures/real-etcd.js";

const hcl = (version: string, rolling: boolean, drain: boolean) => `
  provider "talos" { rolling_updates = ${rolling} }
  variable "nodes" { type = map(string) }
  variable "client" { type = map(string) }
  variable "config" {}
  variable "kubeconfig" {}
  resource "talos_machine" "node" {
    for_each              = var.nodes
    node                  = each.key
    endpoint              = each.value
    client_configuration  = var.client
    machine_configuration = var.config
    image                 = "${installer(version)}"
    kubeconfig            = var.kubeconfig
    drain_on_upgrade      = ${drain}
  }`;

describeWith(
  ["terraform", "etcd", "kube-apiserver"],
  "three control plane nodes on real etcd",
  (cli, etcdProgram) => {
    /** A client writes all along. Each write notes which members ran from before it until after it. */
    async function setUp(kubeconfig = "") {
      const fleet = await openFleet();
      const { site, nodes, client_configuration, config } = fleet;
      onTestFinished(() => site.close());
      const etcd = await backWithEtcd(etcdProgram, site, nodes);
      await eventually(() => nodes.every((node) => node.servesEtcd()));
      const variables = {
        nodes: JSON.stringify(Object.fromEntries(nodes.map(({ address, endpoint }) => [address, endpoint]))),
        client: JSON.stringify(client_configuration),
        config: config("controlplane"),
        kubeconfig,
      };
      const tf = await workspace({ cli, providers: { talos: entry }, variables });
      onTestFinished(() => tf.close());
      await tf.apply(hcl("v1.12.6", true, false));
      site.timing = { shutdown: 1500, boot: 5000, start: 0 };

      const writes: { key: string; acknowledged: boolean; down: string[] }[] = [];
      const stopWriting = inBackground(async () => {
        const key = `key-${writes.length}`;
        const wasDown = nodes.filter((node) => !etcd.running.has(node));
        const acknowledged = await etcd.put(key);
        writes.push({
          key,
          acknowledged,
          down: wasDown.filter((node) => !etcd.running.has(node)).map(({ hostname }) => hostname),
        });
      });
      async function expectNoLoss() {
        await stopWriting();
        const kept = writes.filter(({ acknowledged }) => acknowledged).map(({ key }) => key);
        for (const index of nodes.keys())
          expect(await etcd.keysOn(index)).toEqual(expect.arrayContaining(kept));
      }
      return { ...fleet, tf, writes, expectNoLoss };
    }

    it("takes writes throughout a rolling upgrade, and loses none; each drain waits for its budget", async () => {
      const kube = await startKubeApiserver();
      onTestFinished(() => kube.stop());
      async function send(method: string, path: string, body?: object) {
        const { status, text, json } = await kube.request(method, path, body);
        expect(status, text).toBeLessThan(300);
        return json;
      }
      const { tf, nodes, writes, expectNoLoss, mostDown, access } = await setUp(kube.kubeconfig());
      const [pods, budgets] = [
        "/api/v1/namespaces/default/pods",
        "/apis/policy/v1/namespaces/default/poddisruptionbudgets",
      ];
      const ready = { phase: "Running", conditions: [{ type: "Ready", status: "True" }] };
      for (const { hostname } of nodes) {
        await send("POST", "/api/v1/nodes", {
          metadata: { name: hostname },
          status: { conditions: ready.conditions },
        });
        const daemon = [
          { apiVersion: "apps/v1", kind: "DaemonSet", name: "agent", uid: "1", controller: true },
        ];
        for (const [app, ownerReferences] of [
          ["database", []],
          ["agent", daemon],
        ]) {
          const name = `${app}-${hostname}`;
          await send("POST", pods, {
            metadata: { name, labels: { app }, ownerReferences },
            spec: { nodeName: hostname, containers: [{ name: app, image: app }] },
          });
          await send("PATCH", `${pods}/${name}/status`, { status: ready });
        }
      }
      await send("POST", budgets, {
        metadata: { name: "database" },
        spec: { maxUnavailable: 1, selector: { matchLabels: { app: "database" } } },
      });
      const allow = (disruptionsAllowed: number) =>
        send("PATCH", `${budgets}/database/status`, {
          status: {
            observedGeneration: 1,
            disruptionsAllowed,
            currentHealthy: 3,
            desiredHealthy: 2,
            expectedPods: 3,
          },
        });
      await allow(0);

      // No controller or kubelet runs, so their work is done here.
      const listPods = async () => (await send("GET", pods)).items;
      const cordoned = async () =>
        (await send("GET", "/api/v1/nodes")).items.filter(({ spec }) => spec.unschedulable);
      const stopKubelets = inBackground(async () => {
        for (const { metadata } of await listPods()) {
          if (metadata.deletionTimestamp)
            await send("DELETE", `${pods}/${metadata.name}?gracePeriodSeconds=0`);
        }
      });
      const evictedAtStop = nodes.map((node) =>
        new Promise((resolve) => node.stops.once("stop", resolve))
          .then(listPods)
          .then((left) => !left.some(({ metadata }) => metadata.name === `database-${node.hostname}`)),
      );

      const upgrading = tf.apply(hcl("v1.13.2", true, true));
      await expect.poll(() => tf.logs, { timeout: 60_000 }).toContain("disruption budget");
      expect([(await cordoned()).length, mostDown()]).toEqual([1, 0]);
      await allow(3);
      await upgrading;
      await stopKubelets();

      await expectNoLoss();
      expect([nodes.map(({ version }) => version), mostDown(), await Promise.all(evictedAtStop)]).toEqual([
        Array(3).fill("v1.13.2"),
        1,
        Array(3).fill(true),
      ]);
      expect(writes.filter(({ down }) => down.length > 1)).toEqual([]);
      for (const { hostname } of nodes)
        expect(writes.some(({ acknowledged, down }) => acknowledged && down.includes(hostname))).toBe(true);
      expect([await cordoned(), (await listPods()).map(({ metadata }) => metadata.labels.app)]).toEqual([
        [],
        Array(3).fill("agent"),
      ]);

      const path = join(tf.dir, "etcd.snapshot");
      await runs().h.invoke(etcdSnapshot, { ...access(nodes[0]), path });
      expect(statSync(path).size % 512).toBe(32);

      // Talos creates these, and an upgrade of Kubernetes applies them over that.
      const kubernetes = await Kubernetes.asConfigured(kube.kubeconfig(), new AbortController().signal);
      onTestFinished(() => kubernetes.close());
      const installation = installationOf(nodes[0].config);
      const daemonSets = "/apis/apps/v1/namespaces/kube-system/daemonsets";
      await send("POST", daemonSets, proxyManifests(installation).at(-1));
      for (const object of proxyManifests({ ...installation, images: { "kube-proxy": "newer" } }))
        await applyManifest(kubernetes, object, { inventory: true });
      expect((await send("GET", `${daemonSets}/kube-proxy`)).spec.template.spec.containers[0].image).toBe(
        "newer",
      );
    }, 400_000);

    it("loses the quorum in the same upgrade without rolling updates", async () => {
      const { tf, writes, expectNoLoss } = await setUp();
      await tf.apply(hcl("v1.13.2", false, false));
      const withoutQuorum = writes.filter(({ down }) => down.length > 1);
      expect(withoutQuorum.length).toBeGreaterThan(0);
      expect(withoutQuorum.filter(({ acknowledged }) => acknowledged)).toEqual([]);
      await expectNoLoss();
    }, 400_000);
  },
);
