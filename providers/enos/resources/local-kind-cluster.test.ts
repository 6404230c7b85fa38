import { assertNoSecrets, harness } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import plugin from "../index.js";
import { standInKind } from "../test/fixtures/kind.js";
import { localKindCluster } from "./local-kind-cluster.js";

async function setUp() {
  const kind = await standInKind();
  onTestFinished(kind.close);
  const h = harness(plugin);
  return { kind, h, cluster: h.resource(localKindCluster) };
}

it("is created, changed in place, imported and destroyed", async () => {
  const { kind, cluster } = await setUp();
  const { state } = await cluster.apply({ name: "test", kubeconfig_path: "~/a b;c\n", wait_timeout: "2m" });
  expect(state).toMatchObject({
    id: "test",
    context_name: "kind-test",
    endpoint: "https://127.0.0.1:40443",
    kubeconfig_base64: btoa(kind.kubeconfig("test")),
    cluster_ca_certificate: "authority\n",
    client_certificate: "certificate\n",
    client_key: kind.clientKey,
  });
  expect(kind.calls).toContain(
    `create cluster --name=test --kubeconfig=${process.env.HOME}/a b;c --wait=120000ms`,
  );

  expect((await cluster.apply({ name: "test", kubeconfig_path: "other" })).action).toBe("update");
  expect([...kind.clusters.get("test").files]).toEqual([`${process.env.HOME}/a b;c`, "other"]);
  expect((await cluster.plan({ name: "renamed" })).action).toBe("replace");
  await cluster.verifyImport({ id: "test" });
  await cluster.verifyDestroy();
  expect(kind.calls).toContain("delete cluster --name=test --kubeconfig=other");
});

it("leaves alone a cluster that has its name, even one that appears while it starts", async () => {
  const { kind, cluster } = await setUp();
  kind.faults.inject({ kind: "none", onHit: () => kind.add("test") });
  for (const _when of ["meanwhile", "before"]) {
    await expect(cluster.apply({ name: "test" })).rejects.toThrow(
      /already has a cluster named "test".*import/s,
    );
    expect(cluster.state).toBeUndefined();
  }
  expect(kind.clusters.has("test")).toBe(true);
});

it("is dropped from the state only when kind lists the clusters without it", async () => {
  const { kind, h, cluster } = await setUp();
  const { state } = await cluster.apply({ name: "test" });
  kind.clusters.get("test").stopped = true;
  expect(await cluster.refresh()).toEqual(state);
  expect(h.warnings.join()).toContain("gave no kubeconfig");
  kind.engine.down = true;
  const error = await cluster.refresh().catch(String);
  expect(error).toMatch(/`kind get clusters` failed \(1\).*engine does not answer/s);
  kind.engine.down = false;
  kind.clusters.clear();
  expect(await cluster.refresh()).toBeUndefined();
  assertNoSecrets([kind.clientKey.trim()], { error, said: [...h.warnings, ...h.logs] });
});

it("is saved as tainted when it gives no kubeconfig", async () => {
  const { kind, cluster } = await setUp();
  kind.faults.inject({ kind: "cut-after", match: /kubeconfig/ });
  await expect(cluster.apply({ name: "test" })).rejects.toThrow("`kind get kubeconfig` failed");
  expect(cluster.tainted).toBe(true);
  cluster.untaint();
  expect((await cluster.refresh()).client_key).toBe(kind.clientKey);
});

it("names what is missing or wrong", async () => {
  const { kind, cluster } = await setUp();
  await expect(cluster.plan({ name: "My Cluster" })).rejects.toThrow("lower-case letters");
  await expect(cluster.plan({ name: "a", wait_timeout: "30" })).rejects.toThrow("must be a duration");
  process.env.PATH = `${kind.folder}/empty`;
  await expect(cluster.apply({ name: "a" })).rejects.toThrow("The kind command is not on PATH");
});
