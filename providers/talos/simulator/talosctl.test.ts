import { X509Certificate } from "node:crypto";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { describeSlowWith, describeWith } from "../../../test/support/tools.js";
import { installer, openFleet } from "../test/fixtures/fleet.js";
import { parsed, talosctlFolder } from "../test/fixtures/talosctl.js";
import { type SimulatedNode, Site } from "./site.js";

describeWith(["talosctl"], "the simulator, with talosctl as its client", (program) => {
  const talosctl = talosctlFolder(program);
  const site = new Site();
  let first: SimulatedNode;
  let worker: SimulatedNode;
  const on = (node: SimulatedNode, ...args: string[]) =>
    talosctl.run(...args, "--talosconfig", "talosconfig", "-e", first.endpoint, "-n", node.address);

  beforeAll(async () => {
    [first, worker] = [await site.addNode(), await site.addNode()];
    await talosctl.run("gen", "config", "lab", await site.clusterEndpoint(), "--talos-version", "v1.6");
  });
  afterAll(() => site.close());

  it("takes a configuration in maintenance mode, and is not trusted before", async () => {
    await expect(on(first, "bootstrap")).rejects.toThrow("certificate signed by unknown authority");
    await talosctl.run("apply-config", "--insecure", "-n", first.endpoint, "-f", "controlplane.yaml");
    await talosctl.run("apply-config", "--insecure", "-n", worker.endpoint, "-f", "worker.yaml");
    await vi.waitUntil(() => worker.power === "on", { timeout: 30_000 });
    expect(first.config?.text).toBe(talosctl.read("controlplane.yaml"));
    expect(await on(worker, "version", "--short")).toContain("v1.12.0");
  });

  it("bootstraps once, and reports each refusal with its code and text", async () => {
    await expect(on(worker, "bootstrap")).rejects.toThrow(
      /FailedPrecondition.*only be performed on a control plane/,
    );
    expect(await on(first, "service")).toMatch(/etcd +Preparing/);
    await on(first, "bootstrap");
    await vi.waitUntil(() => first.hasEtcd(), { timeout: 30_000 });
    await expect(on(first, "bootstrap")).rejects.toThrow(/AlreadyExists.*etcd data directory is not empty/);
    expect(await on(first, "service")).toMatch(/etcd +Running +OK/);
    expect(await on(first, "etcd", "members")).toContain("node-1");
  });

  it("sends a kubeconfig that the cluster's authority signed", async () => {
    await on(first, "kubeconfig", "kubeconfig", "--merge=false");
    const [{ users, clusters }] = parsed(talosctl.read("kubeconfig"));
    const certificate = new X509Certificate(atob(users[0].user["client-certificate-data"]));
    const authority = new X509Certificate(atob(clusters[0].cluster["certificate-authority-data"]));
    expect(users[0].name).toBe("admin@lab");
    expect(certificate.verify(authority.publicKey)).toBe(true);
  });

  it("reads the modes of apply-config and the options of reset", async () => {
    for (const mode of ["auto", "no-reboot", "staged"]) {
      await on(worker, "apply-config", "-f", "worker.yaml", "--mode", mode);
    }
    await on(worker, "apply-config", "-f", "worker.yaml", "--dry-run");
    await on(worker, "reset", "--wait=false", "--reboot", "--system-labels-to-wipe", "STATE");
    expect(worker.history).toEqual([
      "apply REBOOT",
      "apply NO_REBOOT",
      "apply NO_REBOOT",
      "apply STAGED",
      "reset",
    ]);
    expect(worker.resets).toEqual([
      { graceful: true, reboot: true, systemPartitionsToWipe: [{ label: "STATE", wipe: true }] },
    ]);
  });
});

describeSlowWith(["talosctl"], "a running cluster, with talosctl as its client", (program) => {
  const talosctl = talosctlFolder(program);

  it("is upgraded, rebooted and checked, and loses a member", async () => {
    const { site, nodes, client_configuration: given, members } = await openFleet();
    onTestFinished(() => site.close());
    site.timing = { shutdown: 200, boot: 400, start: 300 };
    const [first, second, third] = nodes;
    const context = {
      endpoints: [first.endpoint],
      ca: given.ca_certificate,
      crt: given.client_certificate,
      key: given.client_key,
    };
    talosctl.write("talosconfig", JSON.stringify({ context: "lab", contexts: { lab: context } }));
    const on = (node, ...args: string[]) =>
      talosctl.run(...args, "--talosconfig", "talosconfig", "-n", node.address);

    await on(second, "upgrade", "--image", installer("v1.13.2"), "--timeout", "1m");
    await on(first, "reboot", "--timeout", "1m");
    expect([second.version, first.history.at(-1)]).toEqual(["v1.13.2", "reboot DEFAULT"]);
    await on(first, "health");

    third.powerOff();
    await expect(on(first, "health", "--wait-timeout", "1s")).rejects.toThrow("192.0.2.3: etcd is down");
    await expect(on(first, "upgrade", "--image", installer("v1.13.2"), "--wait=false")).rejects.toThrow(
      "validating etcd",
    );
    const [, id] = /([\da-f]{16}) +node-3/.exec(await on(first, "etcd", "members"));
    await on(first, "etcd", "remove-member", id);
    expect(members()).toEqual([first.address, second.address]);
  });
});
