import { expect, it, onTestFinished } from "vitest";
import { ApplyMode } from "../../api/generated/machine.js";
import {
  eventually,
  hurry,
  kubernetesAt,
  LIVE,
  openFleet,
  REBOOTING,
  runs,
} from "../../test/fixtures/fleet.js";
import { lab } from "../../test/fixtures/lab.js";
import { cluster } from "./index.js";

async function managed(options = {}) {
  const fleet = await openFleet({ workers: 1, ...options });
  onTestFinished(() => fleet.site.close());
  const [clock, run] = [hurry(), runs()];
  const resource = run.h.resource(cluster);
  const at = (kubernetes_version: string) => ({
    ...fleet.access(fleet.nodes[0]),
    kubernetes_version,
    timeouts: { update: "90m" },
  });
  await resource.apply(at("v1.34.1"));
  const started = () =>
    fleet.events.filter(({ event }) => event === "image").map(({ part, node }) => `${part} ${node.at(-1)}`);
  return { ...fleet, ...run, clock, resource, at, started };
}

it("bootstraps once, and waits for the other control plane nodes", async () => {
  const { site, controlPlane, encoded } = await lab();
  const [first, second] = [await controlPlane(), await controlPlane()];
  hurry();
  second.joins = false;
  const resource = runs().h.resource(cluster);
  const settings = {
    node: first.address,
    endpoint: first.endpoint,
    client_configuration: encoded,
    kubernetes_version: "1.35.0",
  };
  await expect(resource.plan({ ...settings, control_plane_nodes: [second.address] })).rejects.toThrow(
    "must have node",
  );
  const applying = resource.apply({ ...settings, control_plane_nodes: [first.address, second.address] });
  await eventually(() => site.calls.some(({ metadata }) => metadata.node?.includes(second.address)));
  expect(resource.state).toBeUndefined();
  second.joins = true;
  expect((await applying).state.id).toBe(first.address);
  await resource.apply({ ...settings, node: second.address, kubernetes_version: " v1.35.0\n" });
  expect([site.clusters(), first.history, second.history]).toEqual([["node-1"], ["bootstrap"], []]);
});

it("upgrades part by part and node by node, and keeps mirrors and a staged change", async () => {
  const { resource, at, started, nodes, config, site, said, story } = await managed();
  nodes[3].apply(config("worker", REBOOTING), ApplyMode.STAGED, false);
  await resource.apply(at("v1.35.2"));
  const parts = ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-proxy", "kubelet"];
  const order = started().filter((step) => !step.startsWith("kube-proxy"));
  expect(order).toEqual([
    ...parts
      .filter((part) => part !== "kube-proxy")
      .flatMap((part) => [1, 2, 3].map((node) => `${part} ${node}`)),
    "kubelet 4",
  ]);
  const { machine, cluster: parted } = kubernetesAt("v1.35.2");
  for (const { image } of [machine.kubelet, ...Object.values(parted)])
    expect(nodes[2].config.text).toContain(image);
  expect(nodes[3].staged.text).toMatch(/kubelet:v1.35.2.*env:/s);
  expect(
    JSON.stringify(site.kubernetes.applied.get("/apis/apps/v1/namespaces/kube-system/daemonsets/kube-proxy")),
  ).toContain(parted.proxy.image);
  expect([nodes.flatMap((node) => story(node, "down")), said()]).toEqual([
    [],
    expect.stringContaining("from v1.34.1 to v1.35.2"),
  ]);
});

it("stops at a part that does not start, says what was done, and goes on from there", async () => {
  const { resource, at, started, nodes, clock, newRun, site } = await managed();
  nodes[1].condition.brokenImages = [kubernetesAt("v1.35.2").cluster.scheduler.image];
  const failing = resource.apply(at("v1.35.2")).catch((error) => error.message);
  await eventually(() => started().includes("kube-scheduler 2"));
  const asked = site.faults.requests.length;
  await eventually(() => site.faults.requests.length > asked + 1);
  clock.timeOut();
  expect(await failing).toMatch(
    /kube-scheduler v1.35.2 to be ready on node-2.*CrashLoopBackOff.*kube-scheduler on node-1\. /s,
  );
  expect([resource.state.kubernetes_version, started().at(-1)]).toEqual(["v1.34.1", "kube-scheduler 2"]);
  await expect(resource.plan(at("v1.36.0"))).rejects.toThrow("skips a minor");

  nodes[1].condition.brokenImages = [];
  newRun();
  await resource.apply(at("v1.35.2"));
  expect(started()).toHaveLength(16);
});

it("refuses at plan to skip a minor version or to go back, even if the node does not answer", async () => {
  const { resource, at, nodes, said } = await managed({ controlPlanes: 1 });
  await resource.plan(at("1.34.0"));
  expect(said()).toContain("Kubernetes will be downgraded from v1.34.1 to v1.34.0");
  for (const _ of ["answers", "does not"]) {
    await expect(resource.plan(at("1.36.0"))).rejects.toThrow(/from v1.34.1 to v1.36.0.*Go to 1.35 first/s);
    await expect(resource.plan(at("1.33.5"))).rejects.toThrow("cannot go back");
    nodes[0].powerOff();
  }
  await expect(resource.plan(at("1.35"))).rejects.toThrow(
    'kubernetes_version must be a version such as "v1.35.2"',
  );
});

it("changes nothing if a node's Talos is too old, or an image is missing", { tags: ["slow"] }, async () => {
  const { resource, at, nodes, events } = await managed({ controlPlanes: 1 });
  nodes[1].version = "v1.11.5";
  await expect(resource.apply(at("v1.35.2"))).rejects.toThrow(
    "Node node-2 has Talos v1.11.5, which runs Kubernetes 1.29 to 1.34",
  );
  nodes[1].version = "v1.12.6";
  nodes[1].condition.missingImages = [kubernetesAt("v1.35.2").machine.kubelet.image];
  await expect(resource.apply(at("v1.35.2"))).rejects.toThrow("cannot pull");
  expect(events.filter(({ event }) => event === "apply")).toEqual([]);
});

it("is imported without a bootstrap or an upgrade, and warns of an upgrade made elsewhere", async () => {
  const {
    h,
    at,
    nodes: [node],
    config,
    site,
    said,
  } = await managed({ controlPlanes: 1, workers: 0 });
  const imported = h.resource(cluster);
  await imported.import(`${node.address},${node.endpoint}`);
  await imported.apply(at("v1.34.1"));
  expect([
    node.history.filter((event) => event !== "kubeconfig"),
    site.kubernetes.applied.size,
    said(),
  ]).toEqual([["bootstrap"], 0, ""]);
  node.apply(config("controlplane", LIVE, "v1.35.0"), ApplyMode.NO_REBOOT, false);
  expect([(await imported.plan(at("v1.34.1"))).action, said()]).toEqual([
    "none",
    expect.stringContaining("has Kubernetes v1.35.0, and not v1.34.1"),
  ]);
});
