import { harness } from "terrasmith/testing";
import { expect, it } from "vitest";
import { ephemeralKubeconfig } from "../ephemeral/kubeconfig.js";
import plugin from "../index.js";
import { certify } from "../simulator/pki.js";
import { lab } from "../test/fixtures/lab.js";
import { kubeconfig } from "./kubeconfig.js";

it("issues a new kubeconfig on each read, and bootstraps nothing", async () => {
  const { controlPlane, pem } = await lab();
  const node = await controlPlane();
  const h = harness(plugin);
  const read = await h.read(kubeconfig, { endpoint: node.endpoint, ...pem });
  const opened = await h.open(ephemeralKubeconfig, { endpoint: node.endpoint, ...pem });
  expect(read.raw).toContain(btoa(read.client_key));
  expect(JSON.stringify(opened)).toContain(btoa(read.cluster_ca_certificate));
  expect(JSON.stringify(opened)).not.toContain(btoa(read.client_key));
  expect(node.history).toEqual(["kubeconfig", "kubeconfig"]);
});

it.each([false, true])("reports a worker's refusal (inside the stream: %s)", async (embedded) => {
  const { site, config, controlPlane, pem } = await lab();
  const { endpoint } = await controlPlane();
  const worker = await site.addNode({ config: config("worker") });
  site.embedsFailures = embedded;
  await expect(harness(plugin).read(kubeconfig, { endpoint, node: worker.address, ...pem })).rejects.toThrow(
    "kubeconfig is only available on control plane nodes",
  );
});

it("refuses an expired certificate without calling the node", async () => {
  const { site, controlPlane, pem, authority } = await lab();
  const { cert, key } = await certify({ subject: "O=os:admin", issuer: authority, lifetime: 1000 });
  const config = { ...pem, endpoint: (await controlPlane()).endpoint, machine_crt: cert, machine_key: key };
  await expect(harness(plugin).read(kubeconfig, config)).rejects.toThrow("machine_crt expired on");
  expect(site.calls).toEqual([]);
});

it("refuses an archive over the limit", async () => {
  const { controlPlane, pem } = await lab();
  const { endpoint } = await controlPlane({ cluster: { clusterName: "x".repeat(2 ** 20) } });
  await expect(harness(plugin).read(kubeconfig, { endpoint, ...pem })).rejects.toThrow("limit of 4 MiB");
});
