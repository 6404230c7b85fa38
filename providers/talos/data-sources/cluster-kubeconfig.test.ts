import { assertNoSecrets, harness } from "terrasmith/testing";
import { expect, it } from "vitest";
import plugin from "../index.js";
import { lab } from "../test/fixtures/lab.js";
import { clusterKubeconfigSource } from "./cluster-kubeconfig.js";

it("issues a new kubeconfig on each read, directly or through another node, and logs no key", async () => {
  const { controlPlane, encoded, admin } = await lab();
  const [front, node] = [await controlPlane(), await controlPlane()];
  const h = harness(plugin);
  const read = (more) => h.read(clusterKubeconfigSource, { client_configuration: encoded, ...more });
  const first = await read({ node: node.endpoint });
  const second = await read({ node: node.address, endpoint: front.endpoint, wait: true });

  expect([first.id, first.endpoint, second.endpoint]).toEqual(["demo", node.endpoint, front.endpoint]);
  const { client_key } = first.kubernetes_client_configuration;
  expect(first.kubeconfig_raw).toContain(client_key);
  expect(second.kubeconfig_raw).not.toContain(client_key);
  expect([front.history, node.history]).toEqual([[], ["kubeconfig", "kubeconfig"]]);
  expect(h.warnings.join()).toContain("talos_cluster_health");
  assertNoSecrets([admin.key, atob(client_key)], { output: [...h.logs, ...h.warnings].join() });
});
