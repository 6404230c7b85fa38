// A Talos node checks only its own disk, so it is up to the client never to found a second cluster.
import { harness } from "terrasmith/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { GrpcStatus } from "../../../shared/simulator/grpc-server.js";
import plugin from "../../index.js";
import { forwardingPort } from "../../simulator/port.js";
import { failure, lab, skipPauses } from "../../test/fixtures/lab.js";
import { bootstrap } from "./index.js";

const resource = () => harness(plugin).resource(bootstrap);
const timeouts = { create: "20s" };

it("adopts a node that was bootstrapped before, or that has joined", async () => {
  const { site, controlPlane, pem } = await lab();
  const [first, second] = [await controlPlane(), await controlPlane()];
  for (const { endpoint } of [first, first, second]) await resource().apply({ endpoint, ...pem });
  expect([first.history, second.history]).toEqual([
    ["bootstrap", "kubeconfig", "kubeconfig"],
    ["kubeconfig"],
  ]);
  expect(site.clusters()).toEqual(["node-1"]);
});

it.each([undefined, "cut-before", "html", "server-error"] as const)(
  "does not bootstrap an empty node beside a running cluster, after a taint or a failed create (fault: %s)",
  async (kind) => {
    const { site, controlPlane, pem } = await lab();
    const [first, empty] = [await controlPlane(), await controlPlane()];
    empty.joins = false;
    await resource().apply({ endpoint: first.endpoint, ...pem });

    skipPauses();
    if (kind) site.faults.inject({ kind, match: /EtcdMemberList/ });
    const again = resource();
    const config = { endpoint: empty.endpoint, ...pem, timeouts };
    expect(await failure(again.apply(config))).toContain(
      "its cluster already runs on node-1, and it has not joined yet",
    );
    empty.joins = true;
    await again.apply(config);
    expect([empty.history, site.clusters()]).toEqual([["kubeconfig"], ["node-1"]]);
  },
);

it("does not bootstrap an empty node beside a cluster that has lost its quorum", async () => {
  const { controlPlane, pem } = await lab();
  const node = await controlPlane();
  node.refusals.EtcdMemberList = [new GrpcStatus("UNKNOWN", "etcdserver: no leader")];
  skipPauses();
  await expect(resource().apply({ endpoint: node.endpoint, ...pem, timeouts })).rejects.toThrow(
    "already runs with a fault (etcdserver: no leader)",
  );
  expect(node.history).toEqual([]);
});

it.each(["is refused", "never comes", "comes from its own etcd"])(
  "bootstraps a node whose member list %s",
  async (how) => {
    const { site, controlPlane, pem } = await lab();
    const node = await controlPlane();
    if (how === "is refused") {
      node.refusals.EtcdMemberList = [new GrpcStatus("UNIMPLEMENTED", "unknown method")];
    } else if (how === "comes from its own etcd") node.members = () => [node.hostname];
    else {
      const clock = skipPauses();
      const onHit = () => clock.outwait(() => node.history.length === 0);
      site.faults.inject({ kind: "silence", match: /EtcdMemberList/, onHit });
    }
    await resource().apply({ endpoint: node.endpoint, ...pem, timeouts: { create: "10h" } });
    expect(site.clusters()).toEqual(["node-1"]);
  },
);

it.each(["cut-before", "html", "throttle"] as const)(
  "does not take %s for the word that no cluster runs",
  async (kind) => {
    const { site, controlPlane, pem } = await lab();
    const node = await controlPlane();
    skipPauses();
    site.faults.inject({ kind, match: /EtcdMemberList/, lasting: true });
    await expect(resource().apply({ endpoint: node.endpoint, ...pem, timeouts })).rejects.toThrow(
      "EtcdMemberList on",
    );
    expect(node.history).toEqual([]);
  },
);

it("stays with one machine when a load balancer sends the retry to another", async () => {
  const { site, controlPlane, pem } = await lab();
  const [first, second] = [await controlPlane(), await controlPlane()];
  first.etcdDelay = 3_600_000;
  let target = first;
  const balancer = await forwardingPort(() => target.port);
  onTestFinished(() => balancer.close());
  site.faults.inject({
    kind: "cut-after",
    match: /Bootstrap/,
    onHit: () => {
      target = second;
    },
  });

  skipPauses();
  const message = await failure(
    resource().apply({ endpoint: `127.0.0.1:${balancer.port}`, ...pem, timeouts }),
  );
  expect(message).toContain(
    "CN=node-2 answered in place of CN=node-1. If the endpoint leads to several nodes, set node",
  );
  expect(message).toContain("may have founded the cluster");
  expect([first.history, second.history]).toEqual([["bootstrap"], []]);
});

it("asks the same node again when a reboot has lost the request", async () => {
  const { site, controlPlane, pem } = await lab();
  const node = await controlPlane();
  node.etcdDelay = 3_600_000;
  skipPauses();
  site.faults.inject({
    kind: "none",
    match: /Bootstrap/,
    onHit() {
      node.reboot();
      node.etcdDelay = 0;
    },
  });
  await resource().apply({ endpoint: node.endpoint, ...pem, timeouts: { create: "10h" } });
  expect(node.history).toEqual(["bootstrap", "bootstrap", "kubeconfig"]);
});

it("leaves a starting etcd alone, and stores nothing if it is interrupted", async () => {
  const { controlPlane, pem, methods } = await lab();
  const node = await controlPlane();
  node.etcdDelay = 3_600_000;
  const h = harness(plugin);
  const cluster = h.resource(bootstrap);
  const message = failure(cluster.apply({ endpoint: node.endpoint, ...pem }));
  await vi.waitUntil(() => methods().filter((name) => name === "ServiceList").length > 4, {
    timeout: 25_000,
  });
  h.interrupt();
  expect(await message).toMatch(/Interrupted.*Service etcd is Preparing.*Applying again is safe/s);
  expect([node.history, cluster.state]).toEqual([["bootstrap"], undefined]);
});
