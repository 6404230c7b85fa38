import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { sharedKubeApiserver, takeTurn } from "../../../../test/support/kube-apiserver/index.js";
import { describeWith } from "../../../../test/support/tools.js";
import { GrpcStatus } from "../../../shared/simulator/grpc-server.js";
import { inProcess, labels } from "../../test/fixtures/service.js";
import { managedK8sRuntime } from "./index.js";

const namespace = "/api/v1/namespaces/prodvana";
const account = `${namespace}/serviceaccounts/prodvana`;
const binding = "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/prodvana-access";
const deployment = "/apis/apps/v1/namespaces/prodvana/deployments/prodvana-agent";
const unmarked = { metadata: { annotations: null } };

afterEach(() => vi.unstubAllEnvs());

async function start() {
  const [kube, { sim, h }] = await Promise.all([sharedKubeApiserver(), inProcess(), takeTurn()]);
  const get = async (path) => {
    const { status, json } = await kube.request("GET", path);
    return status === 200 ? json : undefined;
  };
  /** What the namespace controller, which does not run here, would do. */
  async function finishDeleting() {
    const found = await get(namespace);
    if (found) await kube.request("PUT", `${namespace}/finalize`, { ...found, spec: { finalizers: [] } });
  }
  onTestFinished(async () => {
    for (const path of [deployment, account, binding, namespace]) await kube.request("DELETE", path);
    await finishDeleting();
  });
  /** The kinds of the agent's objects that are there, and not being deleted. */
  const present = async () =>
    (await Promise.all([namespace, account, binding, deployment].map(get)))
      .filter((one) => one && !one.metadata.deletionTimestamp)
      .map(({ kind }) => kind);
  const env = async () =>
    Object.fromEntries(
      (await get(deployment)).spec.template.spec.containers[0].env
        .slice(2)
        .map(({ name, value }) => [name, value]),
    );
  const config = {
    name: "main",
    host: kube.url,
    token: "admin-token",
    cluster_ca_certificate: kube.certificates.ca,
  };
  return { kube, sim, h, get, present, env, finishDeleting, config, runtime: h.resource(managedK8sRuntime) };
}

const whole = ["Namespace", "ServiceAccount", "ClusterRoleBinding", "Deployment"];

describeWith(["etcd", "kube-apiserver"], "a managed runtime", () => {
  test("installs its agent, changes it in place and removes it", async () => {
    const { sim, get, present, env, config, runtime } = await start();
    const { state } = await runtime.apply({
      ...config,
      agent_env: { A: "1", B: "" },
      labels: labels({ env: "test" }),
    });
    const { id, agentToken, auth } = sim.runtimes.get("main");
    expect(state).toMatchObject({
      id,
      agent_runtime_id: id,
      agent_namespace: "prodvana",
      insecure: false,
      config_paths: [],
    });
    expect(auth.k8s).toMatchObject({ agentExternallyManaged: false, agentEnv: { A: "1", B: "" } });
    expect(await present()).toEqual(whole);
    const first = await get(deployment);
    expect(first.spec.template.spec.containers[0].args).toContain(agentToken);
    expect((await get(binding)).roleRef.name).toBe("cluster-admin");

    sim.writes();
    await runtime.apply({ ...config, agent_env: { A: "1", B: "" }, labels: [], timeout: "1m" });
    expect(sim.writes()).toEqual(["Configure"]);
    expect((await get(deployment)).metadata.generation).toBe(first.metadata.generation);

    await runtime.apply({ ...config, agent_env: { C: "3" } });
    expect(await env()).toEqual({ C: "3" });
    expect((await get(deployment)).metadata.uid).toBe(first.metadata.uid);

    await runtime.verifyDestroy();
    expect([await present(), sim.runtimes.size]).toEqual([[], 0]);
  });

  test("shows each kind of drift, and undoes it", async () => {
    const { kube, sim, present, env, config, runtime } = await start();
    const values = { ...config, agent_env: { A: "1" }, labels: labels({ env: "test" }) };
    await runtime.apply(values);
    const withEnv = (env) => ({
      spec: { template: { spec: { containers: [{ name: "default", image: "newer", env }] } } },
    });
    for (const drift of [
      () => kube.request("DELETE", deployment),
      () => kube.request("DELETE", binding),
      () => kube.request("PATCH", deployment, withEnv([{ name: "A", value: "edited" }])),
      () => Object.assign(sim.runtimes.get("main").auth.k8s, { agentExternallyManaged: true }),
      () => sim.runtimes.get("main").config.labels.pop(),
      () => sim.runtimes.clear(),
    ]) {
      await drift();
      const { action, state } = await runtime.apply(values);
      const { id, auth, config } = sim.runtimes.get("main");
      expect([action, await present(), await env()]).toEqual(["update", whole, { A: "1" }]);
      expect([state.agent_runtime_id, auth.k8s.agentExternallyManaged, config.labels.length]).toEqual([
        id,
        false,
        1,
      ]);
    }

    // An upgrade by Prodvana is none.
    await kube.request(
      "PATCH",
      deployment,
      withEnv([
        { name: "A", value: "1" },
        { name: "NEW", value: "1" },
      ]),
    );
    expect((await runtime.plan(values)).action).toBe("none");
  });

  test("is imported without a write", async () => {
    const { sim, h, config, runtime } = await start();
    const values = { ...config, agent_env: { A: "1" } };
    const { state } = await runtime.apply(values);
    sim.writes();
    const imported = h.resource(managedK8sRuntime);
    await imported.import("main");
    expect(await imported.apply(values)).toEqual({ action: "update", state });
    expect(sim.writes()).toEqual([]);
  });

  test("leaves another runtime's agent alone", async () => {
    const { kube, sim, h, present, config, runtime } = await start();
    await runtime.apply(config);
    const second = h.resource(managedK8sRuntime).apply({ ...config, name: "second" });
    await expect(second).rejects.toThrow(`already runs the agent of runtime ${runtime.state.id}`);
    expect([...sim.runtimes.keys()]).toEqual(["main"]);

    await kube.request("PATCH", deployment, {
      metadata: { annotations: { "prodvana.io/runtime-id": "other" } },
    });
    await expect(runtime.apply(config)).rejects.toThrow("already runs the agent of runtime other");
    await runtime.destroy();
    expect(await present()).toEqual(whole);
  });

  test("keeps a namespace that it did not make, and removes an agent of which only the Deployment is marked", async () => {
    const { kube, h, present, config, runtime } = await start();
    await kube.request("POST", "/api/v1/namespaces", { metadata: { name: "prodvana" } });
    await runtime.apply(config);
    for (const path of [account, binding]) await kube.request("PATCH", path, unmarked);
    await runtime.verifyDestroy();
    expect(await present()).toEqual(["Namespace"]);
    expect(h.warnings.join()).toContain("keeps Namespace prodvana.");
  });

  test("waits for the old namespace to go when it is replaced", async () => {
    const { h, present, finishDeleting, config, runtime } = await start();
    await runtime.apply(config);
    const replaced = runtime.apply({ ...config, name: "renamed" });
    await vi.waitFor(() => expect(h.logs.join()).toContain("to finish being deleted"), 30_000);
    await finishDeleting();
    expect([(await replaced).action, await present()]).toEqual(["replace", whole]);
  });

  test("keeps its agent when Prodvana refuses to remove the runtime", async () => {
    const { sim, present, config, runtime } = await start();
    await runtime.apply(config);
    vi.spyOn(sim.organisation, "remove").mockImplementation(() => {
      throw new GrpcStatus("FAILED_PRECONDITION", "in use");
    });
    await expect(runtime.destroy()).rejects.toThrow("in use");
    expect(await present()).toEqual(whole);
  });

  test("is saved as tainted when its agent never calls", async () => {
    const { sim, present, config, runtime } = await start();
    sim.behaviour.agentsCallIn = false;
    await expect(runtime.apply({ ...config, timeout: "0s" })).rejects.toThrow(
      "Look at the pods in namespace prodvana",
    );
    expect(runtime.tainted).toBe(true);
    await runtime.destroy();
    expect(await present()).toEqual([]);
  });

  test("links nothing if the cluster cannot be used", async () => {
    const { sim, config, runtime } = await start();
    await expect(runtime.apply({ ...config, token: "guest-token" })).rejects.toThrow(
      'User "guest" cannot get',
    );
    await expect(runtime.apply({ name: "main" })).rejects.toThrow("Set host, config_path or config_paths");
    expect([runtime.state, sim.runtimes.size]).toEqual([undefined, 0]);
  });

  test("takes its settings from variables, and outlives a stored token", async () => {
    const { sim, h, present, config, runtime } = await start();
    vi.stubEnv("KUBE_HOST", config.host);
    vi.stubEnv("KUBE_TOKEN", "admin-token\n");
    vi.stubEnv("KUBE_INSECURE", "true");
    expect((await runtime.apply({ name: "main" })).state).toMatchObject({
      host: config.host,
      insecure: true,
    });

    await runtime.restore({ ...runtime.state, token: "expired-token" });
    await expect(runtime.destroy()).rejects.toThrow("is removed, but its agent is not");
    expect(h.warnings.join()).toContain("was not checked");
    await runtime.apply({ name: "main" });
    await runtime.destroy();
    expect([await present(), sim.runtimes.size]).toEqual([[], 0]);
  });

  test("does not follow the kubeconfig's current context to another cluster", async () => {
    const { kube, sim, h, runtime } = await start();
    const folder = join(process.env.HOME, ".kube");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "config"), kube.kubeconfig());
    const values = { name: "main", config_path: "~/.kube/config" };
    await runtime.apply(values);

    const other = kube.kubeconfig().replace(kube.url, sim.kube.host).replace("admin-token", sim.kube.token);
    writeFileSync(
      join(folder, "config"),
      other.replace(btoa(kube.certificates.ca), btoa(sim.kube.cluster_ca_certificate)),
    );
    expect((await runtime.plan(values)).action).toBe("none");
    await expect(runtime.apply({ ...values, agent_env: { A: "1" } })).rejects.toThrow(
      "is not the one that the agent was installed in",
    );
    expect(sim.cluster.objects.size).toBe(1);

    await runtime.apply({ ...values, config_context: "test" });
    expect(sim.cluster.objects.size).toBe(5);
    expect(h.warnings.join()).toContain("is now in another cluster");
  });
});
