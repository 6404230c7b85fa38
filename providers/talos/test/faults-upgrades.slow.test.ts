import { expect } from "vitest";
import { faultSuite } from "../../../test/faults/suite.js";
import plugin from "../index.js";
import { cluster } from "../resources/cluster/index.js";
import { machine } from "../resources/machine/index.js";
import { installer, LIVE, openFleet } from "./fixtures/fleet.js";
import { entry } from "./fixtures/lab.js";

const timeouts = { create: "5m", update: "5m" };
const common = { plugin, entry, speed: 100 };

for (const [from, to] of [
  ["v1.12.6", "v1.13.2"],
  ["v1.13.2", "v1.14.0"],
]) {
  const node = { version: from, cordoned: false, pods: 1, upgrades: 0, hasLabel: false, resets: 0 };
  faultSuite({
    ...common,
    type: "talos_machine",
    variant: `from ${from}`,
    resource: machine,
    sample: 2,
    atEveryStep: true,
    async start() {
      const {
        site,
        nodes: [only],
        access,
        config,
        story,
      } = await openFleet({ controlPlanes: 1, version: from });
      only.condition.workloads = [{ name: "app" }];
      const create = {
        ...access(only),
        machine_configuration: config("controlplane"),
        image: installer(from),
        timeouts,
      };
      return {
        faults: site.faults,
        create,
        update: { ...create, machine_configuration: config("controlplane", LIVE), image: installer(to) },
        objects: () => ({
          version: only.version,
          cordoned: only.condition.cordoned,
          pods: only.condition.workloads.length,
          upgrades: story(only, "down").length,
          hasLabel: only.config.text.includes("zone"),
          resets: only.resets.length,
        }),
        close: () => site.close(),
      };
    },
    expected: {
      create: node,
      update: { ...node, version: to, pods: 0, upgrades: 1, hasLabel: true },
      delete: expect.objectContaining({ cordoned: false, resets: 0 }),
    },
  });
}

faultSuite({
  ...common,
  type: "talos_machine",
  variant: "that joins and leaves",
  resource: machine,
  sample: 2,
  async start() {
    const { site, access, config, members } = await openFleet({ controlPlanes: 2 });
    const blank = await site.addNode();
    const on_destroy = { reset: true, graceful: false, reboot: true };
    return {
      faults: site.faults,
      create: {
        ...access(blank),
        machine_configuration: config("controlplane"),
        on_destroy,
        timeouts: { ...timeouts, delete: "5m" },
      },
      objects: () => ({
        isConfigured: blank.config !== undefined,
        members: blank.hasEtcd() ? 3 : members().length,
      }),
      close: () => site.close(),
    };
  },
  expected: { create: { isConfigured: true, members: 3 }, delete: { isConfigured: false, members: 2 } },
});

const running = { clusters: ["node-1"], versions: ["v1.34.1"], manifests: 0 };

faultSuite({
  ...common,
  type: "talos_cluster",
  resource: cluster,
  sample: 2,
  atEveryStep: true,
  async start() {
    const { site, nodes, access } = await openFleet({ controlPlanes: 1, workers: 1 });
    site.timing = { ...site.timing, start: 0 };
    const create = { ...access(nodes[0]), kubernetes_version: "v1.34.1", timeouts };
    const images = () => [...Object.values(nodes[0].images), nodes[1].images.kubelet];
    return {
      faults: site.faults,
      create,
      update: { ...create, kubernetes_version: "v1.35.2" },
      objects: () => ({
        clusters: site.clusters(),
        versions: [...new Set(images().map((image) => image.split(":")[1]))],
        manifests: site.kubernetes.applied.size,
      }),
      close: () => site.close(),
    };
  },
  expected: {
    create: running,
    update: { ...running, versions: ["v1.35.2"], manifests: 3 },
    delete: expect.objectContaining({ clusters: ["node-1"] }),
  },
});
