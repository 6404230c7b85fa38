import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test, vi } from "vitest";
import { describeWith } from "../../../../test/support/tools.js";
import { kubeconfigFor } from "../../simulator/cluster.js";
import { agentConfig, keyOf, newVersion, oldVersion, version } from "../../test/fixtures/configurations.js";
import { pathOf } from "../../test/fixtures/real-cluster.js";
import { realClusters, scene } from "../../test/fixtures/scene.js";

const deploymentPath = (release = version) => `${pathOf("Deployment")}/gke-connect-agent-${release}`;

describeWith(["etcd", "kube-apiserver"], "installing the Connect Agent", () => {
  const clusters = realClusters(1);

  async function registered() {
    const all = await scene(clusters);
    all.register();
    return { ...all, ...all.inProcess(), cluster: clusters[0] };
  }

  test("passes its settings on as typed, and prunes a Secret that is no longer wanted", async () => {
    const { agent, cluster } = await registered();
    const pull = '{"auths":{"r.test":{"auth":"a+b/c?>>>~="}}}';
    const proxy = "http://me:p%26ss@proxy.test:3128/?a=b&c";
    await agent.apply(
      agentConfig({ proxy, registry: "r.test/a&b\n", image_pull_secret_content: `${pull}\r\n` }),
    );
    expect(await cluster.secret("http-proxy")).toEqual({ "http-proxy": proxy });
    expect(await cluster.secret("connect-image-pull-secret")).toEqual({ ".dockerconfigjson": pull });
    expect((await cluster.get(deploymentPath())).spec.template.spec.containers[0].image).toMatch(
      /^r\.test\/a&b\/gke/,
    );

    await agent.apply(
      agentConfig({ version: newVersion, is_upgrade: true, image_pull_secret_content: pull }),
    );
    expect(await cluster.secret("http-proxy")).toEqual({ "http-proxy": proxy });
    expect(await cluster.deployments()).toEqual([`gke-connect-agent-${newVersion}`]);

    await agent.apply(agentConfig());
    expect(await cluster.objects()).not.toContain("Secret connect-image-pull-secret");
  });

  test("takes a key as editors and Windows save it", async () => {
    const { agent, cluster } = await registered();
    const clean = JSON.stringify(JSON.parse(keyOf("k")), null, 2);
    await agent.apply(agentConfig({ gcp_sa_key: `\uFEFF${clean}` }));
    expect(await cluster.secret()).toEqual({ "creds-gcp.json": clean });
    for (const gcp_sa_key of [
      clean,
      `${clean}\n`,
      clean.replaceAll("\n", "\r\n"),
      clean.replace(/^/gm, "    "),
    ]) {
      expect((await agent.apply(agentConfig({ gcp_sa_key }))).action).toBe("none");
    }
  });

  test("rotates the key without the Hub, and without touching the Deployment", async () => {
    const { agent, cluster, hub } = await registered();
    await agent.apply(agentConfig());
    const before = [await cluster.get(deploymentPath()), hub.requests.length];
    await cluster.send("PATCH", `${pathOf("Secret")}/creds-gcp`, { immutable: true });
    await agent.apply(agentConfig({ gcp_sa_key: keyOf("next") }));
    expect(await cluster.secret()).toEqual({ "creds-gcp.json": keyOf("next") });
    expect([await cluster.get(deploymentPath()), hub.requests.length]).toEqual(before);
  });

  test("recreates a binding whose role cannot change, but deletes nothing for an invalid object", async () => {
    const { agent, cluster } = await registered();
    await cluster.send("POST", pathOf("Namespace"), { metadata: { name: "gke-connect" } });
    await cluster.send("POST", pathOf("RoleBinding"), {
      metadata: { name: "agent-updater" },
      roleRef: { kind: "Role", name: "old" },
    });
    const config = agentConfig({ image_pull_secret_content: "{}" });
    await agent.apply(config);
    expect((await cluster.get(`${pathOf("RoleBinding")}/agent-updater`)).roleRef.name).toBe("agent-updater");

    await expect(agent.apply({ ...config, image_pull_secret_content: "not JSON" })).rejects.toThrow(
      /422 Invalid/,
    );
    expect(await cluster.secret("connect-image-pull-secret")).toEqual({ ".dockerconfigjson": "{}" });
  });

  test("leaves a namespace that it did not create, and everything else in it", async () => {
    const { agent, cluster } = await registered();
    await cluster.send("POST", pathOf("Namespace"), { metadata: { name: "shared" } });
    await cluster.send("POST", pathOf("Secret", "shared"), { metadata: { name: "theirs" } });
    const labels = { "hub.gke.io/project": "demo-project", version };
    await cluster.send("POST", pathOf("ClusterRole"), { metadata: { name: "another-hub-feature", labels } });
    await agent.apply(agentConfig({ namespace: "shared" }));

    expect((await agent.apply(agentConfig({ namespace: "own" }))).action).toBe("replace");
    await agent.destroy();
    expect(await cluster.objects("shared")).toEqual(["ClusterRole another-hub-feature", "Secret theirs"]);
    const [shared, own] = await Promise.all(
      ["shared", "own"].map((name) => cluster.get(`${pathOf("Namespace")}/${name}`)),
    );
    expect([shared.status.phase, own.status.phase]).toEqual(["Active", "Terminating"]);
    expect(Object.keys(shared.metadata.labels)).toEqual(["kubernetes.io/metadata.name"]);
  });

  test.each([
    ["gke-connect", "Terminating"],
    ["custom", "Active"],
  ])("uninstalls the origin's agent from %s, which is then %s", async (namespace, phase) => {
    const { agent, cluster } = await registered();
    await cluster.createRelease(oldVersion, { namespace });
    await cluster.send("POST", pathOf("Secret", namespace), { metadata: { name: "creds-gcp" } });
    await agent.restore(agentConfig({ id: "test", namespace, k8s_context: "a", is_upgrade: false }));
    await agent.destroy();
    expect(await cluster.objects(namespace)).toEqual([]);
    expect((await cluster.get(`${pathOf("Namespace")}/${namespace}`)).status.phase).toBe(phase);
  });

  test("does not uninstall the origin's agent from a cluster that its membership does not name", async () => {
    const { h, agent, cluster, hub } = await registered();
    await cluster.createRelease(oldVersion);
    const before = await cluster.objects();
    for (const externalId of ["another-cluster", undefined]) {
      hub.state.register("demo-project", "prod", externalId);
      await agent.restore(
        agentConfig({ id: "test", namespace: "gke-connect", k8s_context: "a", is_upgrade: false }),
      );
      await agent.destroy();
    }
    expect(await cluster.objects()).toEqual(before);
    expect(h.warnings.join()).toMatch(/Nothing was deleted there.*left in place/s);
  });

  test.each([{ cluster_name: "renamed" }, { namespace: "moved" }])(
    "survives create_before_destroy for %j",
    async (change) => {
      const { agent, cluster, hub, inProcess } = await registered();
      hub.state.register("demo-project", "renamed", cluster.uid);
      await agent.apply(agentConfig());
      const installed = await cluster.objects();
      await inProcess().agent.apply(agentConfig(change));
      await agent.destroy();
      expect(await cluster.objects(change.namespace)).toEqual(installed);
    },
  );

  test("waits until the Deployment is available, and keeps the old release until then", async () => {
    const { h, agent, cluster } = await registered();
    await agent.apply(agentConfig());
    const report = (status, message, availableReplicas = 0) =>
      cluster.send("PATCH", `${deploymentPath(newVersion)}/status`, {
        status: {
          observedGeneration: 1,
          replicas: 1,
          updatedReplicas: 1,
          readyReplicas: availableReplicas,
          availableReplicas,
          conditions: [{ type: "Available", status, message }],
        },
      });
    const logged = (text) => expect.poll(() => JSON.stringify(h.logs), { timeout: 120_000 }).toContain(text);

    const upgrade = agentConfig({ version: newVersion, wait_until_available: true });
    const failure = agent.apply(upgrade).catch((error) => error);
    await logged("has not seen it yet");
    // A Deployment that may have one pod unavailable says this while its only pod crashes.
    await report("True", "Deployment has minimum availability.");
    await logged("0 of 1 pods are available");
    await report("False", "Deployment does not have minimum availability.");
    await logged("not have minimum availability");
    h.interrupt();
    expect((await failure).message).toMatch(
      /waiting for Deployment gke-connect-agent-2023.*minimum availability/s,
    );
    expect(await cluster.deployments()).toHaveLength(2);
    // Going back to the old configuration is not "no change" while two releases run.
    expect((await agent.plan(agentConfig())).action).toBe("update");

    await report("True", "Deployment has minimum availability.", 1);
    await agent.apply(upgrade);
    expect(await cluster.deployments()).toEqual([`gke-connect-agent-${newVersion}`]);
  });

  test("finds its cluster as kubectl does, with a client certificate or a credential plugin", async () => {
    const { agent, cluster, folder, kubeconfig } = await registered();
    const save = (name, user, context = name) => {
      const config = JSON.parse(kubeconfigFor({ [context]: cluster.as() }));
      config.users[0].user = user;
      writeFileSync(join(folder, name), JSON.stringify(config));
      return join(folder, name);
    };
    const script = `#!/bin/sh\necho '{"status":{"token":"admin-token"}}'\n`;
    writeFileSync(join(folder, "login"), script, { mode: 0o755 });
    const plugin = save("plugin", { exec: { command: "./login" } });
    const stranger = save("stranger", { token: "wrong" });
    const { cert, key } = cluster.certificates.client;
    const certificate = save("certificate", {
      "client-certificate-data": btoa(cert),
      "client-key-data": btoa(key),
    });

    vi.stubEnv("KUBECONFIG", [stranger, plugin, kubeconfig].join(delimiter));
    await expect(agent.apply(agentConfig())).rejects.toThrow(/401 Unauthorized.*context "stranger"/);
    await expect(agent.apply(agentConfig({ k8s_context: "b" }))).rejects.toThrow(
      /contexts are: a, plugin, stranger/,
    );
    // A 403 and not a 401: the server knows who this is.
    await expect(agent.apply(agentConfig({ k8s_config_file: certificate }))).rejects.toThrow(/403 Forbidden/);
    await agent.apply(agentConfig({ k8s_context: "plugin" }));
    expect((await agent.apply(agentConfig({ k8s_config_file: kubeconfig }))).state.status).toBe("installed");
  });

  test("stays in state when the cluster refuses a refresh", async () => {
    const { agent, cluster, point } = await registered();
    await agent.apply(agentConfig());
    for (const [user, message] of [
      ["limited", /403 Forbidden/],
      ["unknown", /401 Unauthorized/],
    ]) {
      point({ a: cluster.as(user) });
      await expect(agent.refresh()).rejects.toThrow(message);
      await expect(agent.destroy()).rejects.toThrow(message);
      expect(agent.state).toMatchObject({ status: "installed" });
    }
  });
});
