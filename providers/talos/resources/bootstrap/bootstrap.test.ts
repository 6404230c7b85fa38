import { harness } from "terrasmith/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { serveConnectProxy } from "../../../shared/simulator/connect-proxy.js";
import { GrpcStatus } from "../../../shared/simulator/grpc-server.js";
import plugin from "../../index.js";
import { certify } from "../../simulator/pki.js";
import { failure, lab, skipPauses } from "../../test/fixtures/lab.js";
import { parsed } from "../../test/fixtures/talosctl.js";
import { bootstrap } from "./index.js";

const resource = () => harness(plugin).resource(bootstrap);
const HOUR = 3_600_000;

describe("create", () => {
  it("ends when etcd is healthy, with the one kubeconfig it fetched", async () => {
    const { site, controlPlane, pem } = await lab();
    const node = await controlPlane();
    node.etcdDelay = 400;
    const { state } = await resource().apply({ endpoint: node.endpoint, ...pem });

    expect(site.clusters()).toEqual(["node-1"]);
    expect(node.history).toEqual(["bootstrap", "kubeconfig"]);
    const [{ clusters, users }] = parsed(state.raw);
    expect(state).toMatchObject({
      cluster_ca_certificate: atob(clusters[0].cluster["certificate-authority-data"]),
      client_certificate: atob(users[0].user["client-certificate-data"]),
      client_key: atob(users[0].user["client-key-data"]),
    });
    expect(site.calls.filter(({ metadata }) => metadata.node || metadata.nodes)).toEqual([]);
  });

  it("reaches a node by name, and takes credentials as people save them", async () => {
    const { site, controlPlane, admin } = await lab();
    const node = await controlPlane();
    const other = await certify({ subject: "O=older" });
    await resource().apply({
      endpoint: `LocalHost:${node.port}\n`,
      machine_ca: `\uFEFF${other.cert}${admin.ca}`.replaceAll("\n", "\r\n"),
      machine_crt: admin.crt.replace(/^/gm, "    "),
      machine_key: admin.key.replaceAll("\n", "\r\n").trim(),
    });
    expect(site.clusters()).toEqual(["node-1"]);
  });

  it("reaches a node by its IPv6 address", async ({ skip }) => {
    const { site, config, pem } = await lab();
    const node = await site
      .addNode({ config: config("controlplane"), host: "::1" })
      .catch(() => skip("no IPv6 loopback"));
    await resource().apply({ endpoint: node.endpoint, ...pem });
    expect(site.clusters()).toEqual(["node-1"]);
  });

  it("goes through HTTPS_PROXY", async () => {
    const { controlPlane, pem } = await lab();
    const node = await controlPlane({ machine: { certSANs: ["proxied.localhost"] } });
    const proxy = await serveConnectProxy();
    vi.stubEnv("HTTPS_PROXY", proxy.url);
    onTestFinished(() => proxy.close());
    onTestFinished(() => void vi.unstubAllEnvs());
    await resource().apply({ endpoint: `proxied.localhost:${node.port}`, ...pem });
    expect(proxy.tunnels).toContain(`proxied.localhost:${node.port}`);
  });

  it("bootstraps the node that `node` names, through the endpoint", async () => {
    const { site, controlPlane, pem } = await lab();
    const [front, target] = [await controlPlane(), await controlPlane()];
    await resource().apply({ endpoint: front.endpoint, node: target.address, ...pem });
    expect([front.history, site.clusters()]).toEqual([[], ["node-2"]]);
  });

  it("waits for the Kubernetes API only when asked", async () => {
    const { site, controlPlane, pem } = await lab();
    const config = { endpoint: (await controlPlane()).endpoint, ...pem, timeouts: { create: "20s" } };
    site.kubernetesReady = false;
    await resource().apply(config);

    skipPauses();
    const waiting = resource();
    const asked = { ...config, wait_for_kubernetes: true };
    expect(await failure(waiting.apply(asked))).toMatch(
      /Timed out after 20s while waiting for the Kubernetes API.*readyz answered 500/s,
    );
    site.kubernetesReady = true;
    expect((await waiting.apply(asked)).action).toBe("create");
  });
});

describe("later", () => {
  it("only looks at the node to plan, to take new credentials or a new endpoint, or to destroy", async () => {
    const { site, controlPlane, pem, authority, methods } = await lab();
    const [first, second] = [await controlPlane(), await controlPlane()];
    second.joins = false;
    const cluster = resource();
    const { state } = await cluster.apply({ endpoint: first.endpoint, ...pem });
    const calls = site.calls.length;

    const { cert, key } = await certify({ subject: "O=os:admin", issuer: authority });
    const rotated = { endpoint: first.endpoint, machine_ca: pem.machine_ca, machine_crt: cert };
    for (const config of [
      { ...rotated, machine_key: key },
      { ...rotated, machine_key_wo: key },
      { ...rotated, machine_key_wo: key, endpoint: second.endpoint },
      { ...rotated, machine_key_wo: key, node: second.address, wait_for_kubernetes: true },
    ]) {
      expect(await cluster.apply(config)).toMatchObject({ action: "update", state: { raw: state.raw } });
    }
    await cluster.destroy();
    expect([new Set(methods().slice(calls)), site.clusters()]).toEqual([
      new Set(["ServiceList"]),
      ["node-1"],
    ]);
  });

  it("warns when the credentials are another cluster's", async () => {
    const { controlPlane, pem } = await lab();
    const { endpoint } = await controlPlane();
    const h = harness(plugin);
    const cluster = h.resource(bootstrap);
    await cluster.apply({ endpoint, ...pem });
    expect(h.warnings).toEqual([]);
    await cluster.plan({ endpoint, ...(await lab()).pem });
    expect(JSON.stringify(h.warnings)).toContain("No node will be bootstrapped");
  });

  it("renews an 8-hour kubeconfig when a third of its life is left, and not before", async () => {
    const { controlPlane, pem } = await lab();
    const node = await controlPlane({ cluster: { adminKubeconfig: { certLifetime: "8h" } } });
    const { machine_key, ...rest } = pem;
    const config = { endpoint: node.endpoint, ...rest, machine_key_wo: machine_key };
    const cluster = resource();
    node.clockOffset = -5.2 * HOUR;
    const { state } = await cluster.apply(config);
    node.clockOffset = 0;
    expect((await cluster.apply(config)).action).toBe("none");

    vi.setSystemTime(Date.now() + 0.2 * HOUR);
    onTestFinished(() => void vi.useRealTimers());
    node.refusals.Kubeconfig = [new GrpcStatus("PERMISSION_DENIED", "not authorized")];
    await expect(cluster.apply(config)).rejects.toThrow("os:admin");
    expect(cluster.state.raw).toBe(state.raw);

    const renewed = await cluster.apply(config);
    expect(renewed.action).toBe("update");
    expect(renewed.state.client_key).not.toBe(state.client_key);
    expect((await cluster.apply(config)).action).toBe("none");
    expect(node.history).toEqual(["bootstrap", "kubeconfig", "kubeconfig"]);
  });
});
