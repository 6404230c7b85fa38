import { expect } from "vitest";
import { faultSuite } from "../../../test/faults/suite.js";
import plugin from "../index.js";
import { bootstrap } from "../resources/bootstrap/index.js";
import { clusterKubeconfig } from "../resources/cluster-kubeconfig.js";
import { machineBootstrap } from "../resources/machine-bootstrap.js";
import { machineConfigurationApply } from "../resources/machine-configuration-apply/index.js";
import { entry, openLab } from "./fixtures/lab.js";

// talos_gen_config calls no service, and neither does a destroy of talos_bootstrap.
const timeouts = { create: "2m", update: "2m" };

faultSuite({
  type: "talos_bootstrap",
  plugin,
  resource: bootstrap,
  entry,
  sample: 6,
  sampleCli: true,
  speed: 100,
  async start() {
    const { site, controlPlane, pem } = await openLab();
    const [node, other] = [await controlPlane(), await controlPlane()];
    node.etcdDelay = 0;
    other.joins = false;
    return {
      faults: site.faults,
      create: { endpoint: node.endpoint, ...pem, wait_for_kubernetes: true, timeouts },
      objects: () => site.clusters(),
      close: () => site.close(),
    };
  },
  expected: { create: ["node-1"], delete: ["node-1"] },
});

faultSuite({
  type: "talos_machine_bootstrap",
  plugin,
  resource: machineBootstrap,
  entry,
  sample: 4,
  speed: 100,
  async start() {
    const { site, controlPlane, encoded } = await openLab();
    const [front, node] = [await controlPlane(), await controlPlane()];
    node.etcdDelay = 0;
    front.joins = false;
    const address = { endpoint: front.endpoint, node: node.address };
    return {
      faults: site.faults,
      create: { ...address, client_configuration: encoded, timeouts: { create: "2m" } },
      objects: () => site.clusters(),
      close: () => site.close(),
    };
  },
  expected: { create: ["node-2"], delete: ["node-2"] },
});

faultSuite({
  type: "talos_cluster_kubeconfig",
  plugin,
  resource: clusterKubeconfig,
  entry,
  sample: 4,
  speed: 100,
  async start() {
    const { site, controlPlane, encoded } = await openLab();
    const node = await controlPlane();
    return {
      faults: site.faults,
      create: { node: node.endpoint, client_configuration: encoded, timeouts },
      objects: () => [...new Set(node.history)],
      close: () => site.close(),
    };
  },
  expected: { create: ["kubeconfig"], delete: ["kubeconfig"] },
});

faultSuite({
  type: "talos_machine_configuration_apply",
  plugin,
  resource: machineConfigurationApply,
  entry,
  sample: 6,
  speed: 100,
  async start() {
    const { site, config, encoded } = await openLab();
    const node = await site.addNode();
    const create = {
      node: node.endpoint,
      client_configuration: encoded,
      machine_configuration_input: config("controlplane", { cluster: { clusterName: "first" } }),
      on_destroy: { reset: true, reboot: true },
      timeouts: { ...timeouts, delete: "2m" },
    };
    return {
      faults: site.faults,
      create,
      update: { ...create, config_patches: ["cluster: {clusterName: second}"] },
      objects: () => ({ cluster: node.config?.clusterName, resets: node.resets.length }),
      close: () => site.close(),
    };
  },
  expected: {
    create: { cluster: "first", resets: 0 },
    update: { cluster: "second", resets: 0 },
    delete: { resets: 1 },
    // A destroy that comes first does reset the node.
    createdAgain: { cluster: "first", resets: expect.toBeOneOf([0, 1]) },
    deletedAgain: { resets: expect.toBeOneOf([1, 2]) },
  },
});
