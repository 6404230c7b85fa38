import { assertNoSecrets, harness, secretMarker } from "terrasmith/testing";
import { beforeEach, expect, it, onTestFinished, vi } from "vitest";
import {
  type KubeApiserver,
  sharedKubeApiserver,
  takeTurn,
} from "../../../test/support/kube-apiserver/index.js";
import { describeWith } from "../../../test/support/tools.js";
import plugin from "../index.js";
import { kubernetesPods } from "./kubernetes-pods.js";

const pods = "/api/v1/namespaces/default/pods";

describeWith(["etcd", "kube-apiserver"], "enos_kubernetes_pods", () => {
  let kube: KubeApiserver;
  beforeEach(async () => {
    kube = await sharedKubeApiserver();
    await takeTurn();
    onTestFinished(async () => {
      await kube.request("DELETE", `${pods}?labelSelector=listed&gracePeriodSeconds=0`);
    });
  });

  const run = (name) => kube.request("PATCH", `${pods}/${name}/status`, { status: { phase: "Running" } });
  async function addPod(name, listed, containers = ["main"]) {
    const spec = { nodeName: "nowhere", containers: containers.map((name) => ({ name, image: "none" })) };
    expect((await kube.request("POST", pods, { metadata: { name, labels: { listed } }, spec })).status).toBe(
      201,
    );
  }
  const read = (config, h = harness(plugin)) =>
    h.read(kubernetesPods, {
      kubeconfig_base64: btoa(kube.kubeconfig()),
      context_name: "test",
      label_selectors: ["listed"],
      wait_timeout: "0s",
      ...config,
    });

  it("gives the pods that match every selector, and a transport for each container", async () => {
    await Promise.all([
      addPod("b", "x", ["app", "proxy"]),
      addPod("a", "x"),
      addPod("c", "y"),
      addPod("d", "x"),
    ]);
    await Promise.all(["a", "b"].map(run));
    const found = await read({
      label_selectors: ["listed", "listed in (x, z)\n"],
      field_selectors: ["metadata.name!=d"],
      expected_pod_count: 2,
    });
    expect(found.pods).toEqual([
      { name: "a", namespace: "default", containers: ["main"] },
      { name: "b", namespace: "default", containers: ["app", "proxy"] },
    ]);
    const shared = { kubeconfig_base64: btoa(kube.kubeconfig()), context_name: "test", namespace: "default" };
    expect(found.transports).toEqual([
      { ...shared, pod: "a", container: "main" },
      { ...shared, pod: "b", container: "app" },
      { ...shared, pod: "b", container: "proxy" },
    ]);
  });

  it("waits until the pods run, and leaves out one that is being deleted", async () => {
    await Promise.all([addPod("old", "x"), addPod("new", "x")]);
    await run("old");
    await kube.request("DELETE", `${pods}/old`);
    const h = harness(plugin);
    const found = read({ wait_timeout: "1m", expected_pod_count: 1 }, h);
    await vi.waitFor(() => expect(h.logs.join()).toContain("Pod new is Pending."), 30_000);
    await run("new");
    expect((await found).pods.map(({ name }) => name)).toEqual(["new"]);
  });

  it("says what it was waiting for, or what is wrong", async () => {
    await addPod("a", "x");
    for (const [config, message] of [
      [{}, "Pod a is Pending."],
      [{ expected_pod_count: 2 }, "expected_pod_count is 2, but the selectors match 1."],
      [{ namespace: "kube-public" }, "No pod matches the selectors."],
      [{ kubeconfig_base64: btoa(kube.kubeconfig("guest")) }, 'User "guest" cannot list'],
      [{ label_selectors: ["a b&limit=1"], wait_timeout: "1h" }, "unable to parse requirement"],
      [{ context_name: "other" }, 'There is no context "other"'],
      [{ kubeconfig_base64: kube.kubeconfig() }, "kubeconfig_base64 must be base64"],
      [{ expected_pod_count: 0 }, "must be at least 1"],
    ]) {
      await expect(read(config)).rejects.toThrow(message);
    }
  });

  it("keeps a refused kubeconfig's token out of the error and the log", async () => {
    const user = secretMarker("user");
    const h = harness(plugin);
    const error = await read({ kubeconfig_base64: btoa(kube.kubeconfig(user)) }, h).catch(String);
    expect(error).toContain("401");
    assertNoSecrets([`${user}-token`], { error, log: h.logs });
  });
});
