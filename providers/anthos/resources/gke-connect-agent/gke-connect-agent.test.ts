import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertNoSecrets, secretMarker, storedTexts } from "terrasmith/testing";
import { expect, test } from "vitest";
import { describeEachCli, describeSlowWith, describeWith } from "../../../../test/support/tools.js";
import {
  agent,
  agentConfig,
  agentHcl,
  bothHcl,
  keyOf,
  membership,
  membershipConfig,
  newVersion,
  oldVersion,
  version,
} from "../../test/fixtures/configurations.js";
import { crd, membershipObject, pathOf } from "../../test/fixtures/real-cluster.js";
import { logged, realClusters, scene, timedOutAfter } from "../../test/fixtures/scene.js";

const secretPath = `${pathOf("Secret")}/creds-gcp`;
const deploymentPath = (release) => `${pathOf("Deployment")}/gke-connect-agent-${release}`;

describeWith(["etcd", "kube-apiserver"], "anthos_gke_connect_agent", () => {
  const clusters = realClusters(1);

  describeEachCli("with its membership", (cli) => {
    test("is installed, upgraded, given a new key and uninstalled", async () => {
      const [cluster] = clusters;
      const { hub, workspace } = await scene(clusters);
      hub.state.operationTime = 100;
      const tf = await workspace(cli);

      expect(await tf.apply(bothHcl())).toEqual({ [membership]: "create", [agent]: "create" });
      expect(await tf.state(membership)).toMatchObject({ id: cluster.uid, status: "registered" });
      expect(await tf.state(agent)).toMatchObject({
        id: "demo-project/prod/gke-connect",
        cluster_uid: cluster.uid,
      });
      expect([...hub.state.memberships.values()]).toMatchObject([
        { externalId: cluster.uid, state: { code: "READY" } },
      ]);
      expect((await cluster.get(membershipObject)).spec.owner.id).toMatch(
        /projects\/100000000001\/.*\/prod$/,
      );
      expect(await cluster.secret()).toEqual({ "creds-gcp.json": keyOf("first-key") });
      const installed = await cluster.objects();
      expect(installed).toHaveLength(16);

      const upgraded = bothHcl().replace(
        /gcp_sa_key.*/,
        `version = "${newVersion}"\ngcp_sa_key = ${JSON.stringify(keyOf("next"))}`,
      );
      expect(await tf.apply(upgraded)).toEqual({ [agent]: "update" });
      expect(await cluster.objects()).toEqual(installed.map((name) => name.replace(version, newVersion)));
      expect(await cluster.secret()).toEqual({ "creds-gcp.json": keyOf("next") });

      await tf.destroy();
      expect(await cluster.objects()).toEqual([]);
      expect((await cluster.get(`${pathOf("Namespace")}/gke-connect`)).status.phase).toBe("Terminating");
      await expect.poll(() => cluster.get(crd), { timeout: 60_000 }).toBeUndefined();
      expect(hub.state.memberships.size).toBe(0);
    });
  });

  test("repairs real drift, and plans nothing for harmless changes", async () => {
    const [cluster] = clusters;
    const { register, inProcess } = await scene(clusters);
    register();
    const { agent } = inProcess();
    const apply = async () => (await agent.apply(agentConfig())).action;
    await apply();

    await cluster.send("DELETE", deploymentPath(version));
    expect((await agent.refresh()).status).toBe("the Deployment is missing");
    expect((await agent.plan(agentConfig())).planned.status).toBe("installed");
    expect(await apply()).toBe("update");
    // The manifest says "0.25Gi" and "0.1", and the plan after the apply was empty all the same.
    const { containers } = (await cluster.get(deploymentPath(version))).spec.template.spec;
    expect(containers[0].resources).toEqual({ limits: { memory: "256Mi" }, requests: { cpu: "100m" } });

    await cluster.createRelease(newVersion);
    await cluster.send("DELETE", deploymentPath(version));
    for (const path of [secretPath, deploymentPath(newVersion)]) {
      await cluster.send("PATCH", path, { metadata: { labels: { team: "platform" } } });
    }
    expect(await apply()).toBe("none");

    await cluster.send("PATCH", secretPath, { data: { "creds-gcp.json": btoa(keyOf("intruder")) } });
    expect((await agent.refresh()).status).toBe("the Secret creds-gcp holds another key");
    expect((await agent.plan(agentConfig())).planned.status).toBe("installed");
    expect(await apply()).toBe("update");
    expect(await cluster.secret()).toEqual({ "creds-gcp.json": keyOf("first-key") });
    expect(await cluster.deployments()).toEqual([`gke-connect-agent-${newVersion}`]);

    await agent.destroy();
    expect(await cluster.objects()).toEqual([]);
  });

  test("waits for an old namespace to go, and says what holds it up", async () => {
    const [cluster] = clusters;
    const { register, inProcess } = await scene(clusters);
    register();
    const namespace = `${pathOf("Namespace")}/gke-connect`;
    await cluster.send("POST", pathOf("Namespace"), { metadata: { name: "gke-connect" } });
    await cluster.send("DELETE", namespace);
    const stuck = {
      type: "NamespaceFinalizersRemaining",
      status: "True",
      message: "Some content has finalizers",
    };
    await cluster.send("PATCH", `${namespace}/status`, { status: { conditions: [stuck] } });

    const { h, agent } = inProcess();
    const failure = await timedOutAfter(h, "still terminating", () => agent.apply(agentConfig()));
    expect(failure).toMatch(
      /Timed out after \w+ while waiting for the old namespace gke-connect.*still terminating\. Some content has finalizers/s,
    );
    expect(agent.state).toBeUndefined();

    const applying = agent.apply(agentConfig());
    await logged(h, "Waiting for the old namespace");
    await cluster.finishDeleting("gke-connect");
    expect((await applying).action).toBe("create");
  });

  test("is imported, with its membership", async () => {
    const { inProcess } = await scene(clusters);
    const original = inProcess();
    await original.membership.apply({ hub_project_id: "demo-project", cluster_name: "prod" });
    await original.agent.apply({ project: "demo-project", cluster_name: "prod", gcp_sa_key: keyOf("old") });

    const { agent, membership } = inProcess();
    await membership.import("projects/demo-project/locations/global/memberships/prod");
    await agent.import("demo-project/prod");
    expect((await membership.apply(membershipConfig())).action).toBe("none");
    expect((await agent.apply(agentConfig())).action).toBe("update");
    expect(await clusters[0].secret()).toEqual({ "creds-gcp.json": keyOf("first-key") });
  });

  describeSlowWith(["terraform"], "in state and plan files", (terraform) => {
    test("takes over the origin's objects and state, and an upgrade leaves one Deployment", async () => {
      const [cluster] = clusters;
      const { register, workspace } = await scene(clusters);
      register();
      await cluster.createRelease(oldVersion);
      const data = { "creds-gcp": btoa(keyOf("first-key")) };
      await cluster.send("POST", pathOf("Secret"), { metadata: { name: "creds-gcp" }, data });
      const before = await cluster.objects();

      const tf = await workspace(terraform);
      const state = JSON.parse(
        readFileSync(new URL("../../test/fixtures/states/origin.state.json", import.meta.url), "utf8"),
      );
      const settings = { cluster_name: "prod", k8s_context: "a", gcp_sa_key: keyOf("first-key") };
      const stored = state.resources.find(({ name }) => name === "with_null");
      Object.assign(stored.instances[0].attributes, settings);
      // A refresh records which attributes are sensitive. Without one, Terraform plans that as an update.
      stored.instances[0].sensitive_attributes = [
        "gcp_sa_key",
        "gcp_sa_key_wo",
        "image_pull_secret_content",
      ].map((value) => [{ type: "get_attr", value }]);
      state.resources = [{ ...stored, name: "test", provider: 'provider["localhost/terrasmith/anthos"]' }];
      writeFileSync(join(tf.dir, "terraform.tfstate"), JSON.stringify(state));

      expect(await tf.plan(agentHcl(settings))).toEqual({});
      expect((await tf.run(["plan", "-refresh=false", "-detailed-exitcode"])).code).toBe(0);
      expect(await tf.apply(agentHcl({ ...settings, version }))).toEqual({ [agent]: "update" });
      expect(await cluster.objects()).toEqual(before.map((name) => name.replace(oldVersion, version)));
      expect(await cluster.deployments()).toEqual([`gke-connect-agent-${version}`]);
      expect(await cluster.secret()).toEqual({ "creds-gcp.json": keyOf("first-key") });
      expect(await tf.state(agent)).toMatchObject({ id: "test", cluster_uid: cluster.uid });
    });

    test("keeps a write-only key out of plans and state, and still rotates and repairs it", async () => {
      const [cluster] = clusters;
      const { register, workspace } = await scene(clusters);
      register();
      const tf = await workspace(terraform);
      const [first, second] = [secretMarker("first"), secretMarker("second")];
      const hcl = (gcp_sa_key_wo_version) =>
        `variable "key" { ephemeral = true }\n${agentHcl({ gcp_sa_key: undefined, gcp_sa_key_wo_version }, "gcp_sa_key_wo = var.key")}`;

      tf.env.TF_VAR_key = keyOf(first);
      await tf.apply(hcl(1));
      tf.env.TF_VAR_key = keyOf(second);
      expect(await tf.plan()).toEqual({});
      expect(await tf.apply(hcl(2))).toEqual({ [agent]: "update" });

      await cluster.send("PATCH", secretPath, { data: { "creds-gcp.json": btoa(keyOf(first)) } });
      expect((await tf.run(["plan", "-out=repair.tfplan", "-detailed-exitcode"])).code).toBe(2);
      expect((await tf.run(["apply", "repair.tfplan"])).code).toBe(0);
      expect(await cluster.secret()).toEqual({ "creds-gcp.json": keyOf(second) });
      assertNoSecrets([first, second], { ...storedTexts(tf.dir), log: tf.logs });
    });
  });
});
