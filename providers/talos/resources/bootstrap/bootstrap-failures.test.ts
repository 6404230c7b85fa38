import { createServer } from "node:net";
import { harness } from "terrasmith/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { GrpcStatus } from "../../../shared/simulator/grpc-server.js";
import { listen } from "../../../shared/simulator/listen.js";
import plugin from "../../index.js";
import { certify, YEAR } from "../../simulator/pki.js";
import { failure, lab, skipPauses } from "../../test/fixtures/lab.js";
import { bootstrap } from "./index.js";

const resource = () => harness(plugin).resource(bootstrap);
const timeouts = { create: "20s" };

describe("an answer to Bootstrap", () => {
  it.each([
    ["UNAVAILABLE", "connection refused"],
    ["FAILED_PRECONDITION", "bootstrap is not available yet"],
    ["FAILED_PRECONDITION", "time is not in sync yet"],
    ["UNIMPLEMENTED", "machine type is not set, cannot use bootstrap API"],
    ["UNKNOWN", "bootstrap is not allowed during unattended install (phase: installing)"],
    ["UNKNOWN", "failed to stop etcd: timeout"],
    ["UNKNOWN", "error starting etcd in bootstrap mode: busy"],
  ] as const)("is retried: %s %s", async (code, message) => {
    const { controlPlane, pem, methods } = await lab();
    const node = await controlPlane();
    node.refusals.Bootstrap = [new GrpcStatus(code, message)];
    await resource().apply({ endpoint: node.endpoint, ...pem });
    expect(methods().filter((name) => name === "Bootstrap")).toHaveLength(2);
  });

  it.each(["ALREADY_EXISTS", "UNKNOWN"] as const)("counts as success: %s with data in etcd", async (code) => {
    const { controlPlane, pem, methods } = await lab();
    const node = await controlPlane();
    node.founder = node;
    node.refusals.Bootstrap = [new GrpcStatus(code, "etcd data directory is not empty")];
    await resource().apply({ endpoint: node.endpoint, ...pem });
    expect(methods().slice(0, 4)).toEqual(["ServiceList", "Bootstrap", "ServiceList", "Kubeconfig"]);
  });

  it.each([
    ["PERMISSION_DENIED", "not authorized"],
    ["FAILED_PRECONDITION", "bootstrap can only be performed on a control plane node"],
    ["UNIMPLEMENTED", "bootstrap is only available on control plane nodes"],
    ["INVALID_ARGUMENT", "etcd is not configured, bootstrap is not possible"],
  ] as const)("ends it at once, also inside a reply under status OK: %s %s", async (code, message) => {
    const { site, controlPlane, pem } = await lab();
    const node = await controlPlane();
    for (site.embedsFailures of [false, true]) {
      node.refusals.Bootstrap = [new GrpcStatus(code, message)];
      await expect(resource().apply({ endpoint: node.endpoint, node: node.address, ...pem })).rejects.toThrow(
        `${code}: ${message}`,
      );
    }
    expect(node.history).toEqual([]);
  });
});

describe("at the deadline, the error names", () => {
  it.each([2, 12, 13])(
    "maintenance mode on Talos 1.%i, where nothing but Version was sent",
    async (minor) => {
      const { site, pem, methods } = await lab();
      const { endpoint } = await site.addNode({ minor });
      skipPauses();
      const message = await failure(resource().apply({ endpoint, ...pem, timeouts }));
      expect(message).toContain("Timed out after 20s");
      expect(message).toContain(
        `Node ${endpoint} is still in maintenance mode. Apply its machine configuration first.`,
      );
      expect(new Set(methods())).toEqual(new Set(["Version"]));
    },
  );

  it("the server's last message and the unhealthy service", async () => {
    const { controlPlane, pem } = await lab();
    const node = await controlPlane();
    node.criProblem = "containerd.sock: connection refused";
    skipPauses();
    const message = await failure(resource().apply({ endpoint: node.endpoint, ...pem, timeouts }));
    expect(message).toContain(
      "bootstrap is not available yet. Service cri is unhealthy: containerd.sock: connection refused.",
    );
    expect(message).not.toContain("may have founded");
  });

  it("a certificate authority that is not the node's", async () => {
    const { endpoint } = await (await lab()).controlPlane();
    const { pem } = await lab();
    skipPauses();
    await expect(resource().apply({ endpoint, ...pem, timeouts })).rejects.toThrow(
      "Check that the certificate authority is this node's",
    );
  });

  it("a closed port, and each attempt is logged", async () => {
    const { site, controlPlane, pem } = await lab();
    const { endpoint } = await controlPlane();
    await site.close();
    skipPauses();
    const h = harness(plugin);
    await expect(h.resource(bootstrap).apply({ endpoint, ...pem, timeouts })).rejects.toThrow(
      /Timed out.*ECONNREFUSED/s,
    );
    expect(JSON.stringify(h.logs).match(/ECONNREFUSED/g)?.length).toBeGreaterThan(2);
  });

  it("a port that accepts and stays silent", async () => {
    const { pem } = await lab();
    const clock = skipPauses();
    let accepted = 0;
    const silent = await listen(
      createServer(() => {
        const mine = ++accepted;
        clock.outwait(() => accepted === mine);
      }),
    );
    onTestFinished(() => silent.close());
    const h = harness(plugin);
    const config = { endpoint: `127.0.0.1:${silent.port}`, ...pem, timeouts: { create: "40s" } };
    await expect(h.resource(bootstrap).apply(config)).rejects.toThrow(
      /Timed out after 40s.*no reply within 15s/s,
    );
    expect(JSON.stringify(h.logs).match(/no reply within 15s/g)?.length).toBeGreaterThan(1);
  });
});

it("ends a call to a silent port when interrupted", async () => {
  const { pem } = await lab();
  const h = harness(plugin);
  const accept = vi.fn(() => h.interrupt());
  const silent = await listen(createServer(accept));
  onTestFinished(() => silent.close());
  await expect(h.resource(bootstrap).apply({ endpoint: `127.0.0.1:${silent.port}`, ...pem })).rejects.toThrow(
    "Interrupted while waiting",
  );
  expect(accept).toHaveBeenCalledOnce();
  expect(JSON.stringify(h.logs)).not.toContain("no reply within");
});

it("refuses bad input at plan, on its attribute", async () => {
  const { pem, authority } = await lab();
  const expired = await certify({
    subject: "O=os:admin",
    issuer: authority,
    from: Date.UTC(2020, 0),
    lifetime: YEAR,
  });
  for (const [change, message] of [
    [
      { endpoint: "https://10.0.0.5:50000" },
      /endpoint.*10\.0\.0\.5:50000, fd00::5 or \[fd00::5\]:50000, without a scheme/s,
    ],
    [{ node: "10.0.0.5:50000" }, /node.*without a port/s],
    [{ machine_crt: expired.cert, machine_key: expired.key }, /machine_crt expired on 2020-12-31/],
    [{ machine_key: expired.key }, /machine_key is not the key of the client certificate/],
    [{ machine_ca: btoa(pem.machine_ca) }, /machine_ca.*base64decode/s],
    [{ machine_key: btoa(pem.machine_key) }, /machine_key.*base64decode/s],
    [{ machine_key: undefined }, /exactly one of machine_key and machine_key_wo/i],
  ]) {
    await expect(resource().plan({ endpoint: "127.0.0.1:1", ...pem, ...change })).rejects.toThrow(message);
  }
});

it("says which role a certificate lacks", async () => {
  const { controlPlane, pem, authority } = await lab();
  const { cert, key } = await certify({ subject: "O=os:reader", issuer: authority });
  const config = { ...pem, endpoint: (await controlPlane()).endpoint, machine_crt: cert, machine_key: key };
  await expect(resource().apply(config)).rejects.toThrow(
    "not authorized. Use a client certificate with the os:admin role.",
  );
});
