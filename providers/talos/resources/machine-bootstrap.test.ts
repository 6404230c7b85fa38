// The rules that it shares with talos_bootstrap are tested at length in bootstrap/.
import { assertNoSecrets, harness } from "terrasmith/testing";
import { expect, it } from "vitest";
import plugin from "../index.js";
import { failure, lab, skipPauses } from "../test/fixtures/lab.js";
import { machineBootstrap } from "./machine-bootstrap.js";

async function setUp() {
  const opened = await lab();
  const node = await opened.controlPlane();
  const h = harness(plugin);
  const settings = { node: node.endpoint, client_configuration: opened.encoded };
  return { ...opened, h, node, settings, cluster: h.resource(machineBootstrap) };
}

it("ends when etcd is healthy, and no edit or destroy does more", async () => {
  const { h, site, node, controlPlane, settings, cluster } = await setUp();
  const { state } = await cluster.apply(settings);
  expect(state).toMatchObject({ id: "machine_bootstrap", endpoint: node.endpoint });
  expect(site.clusters()).toEqual(["node-1"]);
  expect((await cluster.plan({ ...settings, node: ` https://${node.endpoint}/` })).action).toBe("none");

  const empty = await controlPlane();
  empty.joins = false;
  const moved = { ...settings, node: empty.endpoint };
  expect(await cluster.apply(moved)).toMatchObject({ action: "update", state: { endpoint: empty.endpoint } });
  await cluster.plan({ ...moved, client_configuration: (await lab()).encoded });
  expect(h.warnings.join()).toContain("has no healthy etcd");
  expect(h.warnings.join()).toContain("client_configuration.ca_certificate is now another");
  await cluster.destroy();
  expect([node.history, empty.history]).toEqual([["bootstrap"], []]);
});

it("founds one cluster, and shows no write-only key, when a second node has not joined", async () => {
  const { h, site, admin, controlPlane, encoded, settings, cluster } = await setUp();
  const empty = await controlPlane();
  empty.joins = false;
  await cluster.apply(settings);
  skipPauses();
  const second = h.resource(machineBootstrap);
  const config = { node: empty.endpoint, client_configuration_wo: encoded, timeouts: { create: "20s" } };
  const message = await failure(second.apply(config));
  expect(message).toContain("its cluster already runs on node-1");
  empty.joins = true;
  const { state } = await second.apply(config);
  expect(site.clusters()).toEqual(["node-1"]);
  assertNoSecrets([admin.key], { message, state: JSON.stringify(state), log: h.logs.join() });
});

it("founds one cluster when every control plane node is given the resource", async () => {
  const { h, site, controlPlane, encoded, node } = await setUp();
  const nodes = [node, await controlPlane(), await controlPlane()];
  await Promise.all(
    nodes.map(({ endpoint }) =>
      h.resource(machineBootstrap).apply({ node: endpoint, client_configuration: encoded }),
    ),
  );
  expect(site.clusters()).toHaveLength(1);
});

it.each(["an import", "version 0"])("bootstraps nothing after %s", async (source) => {
  const { node, settings, cluster } = await setUp();
  const old = { id: "4711", node: node.endpoint, endpoint: node.endpoint, talos_config: "context: a" };
  const state = await (source === "an import"
    ? cluster.import("anything")
    : cluster.restore(old, { version: 0 }));
  expect(state.id).toBe("machine_bootstrap");
  expect(await cluster.apply(settings)).toMatchObject({ action: "update", state: settings });
  expect(node.history).toEqual([]);
});

it("refuses bad input at plan", async () => {
  const { settings, cluster, encoded } = await setUp();
  for (const [change, message] of [
    [{ client_configuration_wo: encoded }, /exactly one of client_configuration and/i],
    [{ node: "10.0.0.256" }, /node.*must be a host name or IP address/s],
    [{ endpoint: "127.0.0.1:1" }, /Beside an endpoint, node must be/],
  ]) {
    await expect(cluster.plan({ ...settings, ...change })).rejects.toThrow(message);
  }
});

it("plans with placeholders for credentials, as a module's tests do, and warns that no apply will work", async () => {
  const h = harness(plugin);
  const client_configuration = {
    ca_certificate: "fake-ca",
    client_certificate: "fake-crt",
    client_key: "fake-key",
  };
  const settings = { node: "127.0.0.1:1", client_configuration };
  expect((await h.resource(machineBootstrap).plan(settings)).action).toBe("create");
  expect(h.warnings.join()).toContain("too short to be real");
  await expect(h.resource(machineBootstrap).apply(settings)).rejects.toThrow(
    "client_configuration.ca_certificate",
  );
});
