import { expect, onTestFinished, test } from "vitest";
import { sendOnce } from "../../../../test/support/send-once.js";
import { describeWith } from "../../../../test/support/tools.js";
import { serveHttp } from "../../../shared/simulator/http-server.js";
import {
  agentConfig,
  bothHcl,
  membershipConfig,
  membershipName,
  oldVersion,
} from "../../test/fixtures/configurations.js";
import { crd, crds, membershipObject, pathOf } from "../../test/fixtures/real-cluster.js";
import { logged, realClusters, scene, timedOutAfter } from "../../test/fixtures/scene.js";

describeWith(["etcd", "kube-apiserver"], "anthos_cluster_membership", () => {
  const clusters = realClusters(1);

  test("fails with the Hub's operation, names the owner and changes nothing", async () => {
    const [cluster] = clusters;
    const { hub, inProcess } = await scene(clusters);
    const { membership } = inProcess();
    hub.state.operationError = { code: 6, message: "The cluster is registered to projects/100000000002." };
    await expect(membership.apply(membershipConfig())).rejects.toThrow(
      /could not create membership prod.*projects\/100000000002/s,
    );
    expect(await cluster.get(crd)).toBeUndefined();
    expect(membership.state).toBeUndefined();

    await inProcess().membership.apply({ hub_project_id: "other-project", cluster_name: "theirs" });
    const { major, minor } = await cluster.get("/version");
    expect(hub.requests.findLast(({ method }) => method === "POST").text).toContain(`"${major}.${minor}"`);
    const before = await cluster.get(membershipObject);
    await expect(membership.apply(membershipConfig())).rejects.toThrow(
      /belongs to \S+projects\/100000000002\/\S+\/memberships\/theirs/,
    );
    expect(await cluster.get(membershipObject)).toEqual(before);
    expect(await cluster.objects()).toEqual([]);
    expect(hub.state.memberships.has(membershipName)).toBe(false);
  });

  test("recovers by itself once it has the right to install the CRD", async () => {
    const [cluster] = clusters;
    const { hub, point, inProcess } = await scene(clusters);
    const grant = async (name, verbs) => {
      await cluster.send("POST", pathOf("ClusterRole"), {
        metadata: { name },
        rules: [{ apiGroups: ["*"], resources: ["*"], verbs }],
      });
      await cluster.send("POST", pathOf("ClusterRoleBinding"), {
        metadata: { name },
        roleRef: { kind: "ClusterRole", name },
        subjects: [{ kind: "User", name: "limited" }],
      });
    };
    point({ a: cluster.as("limited") });
    await grant("reader", ["get"]);
    const { membership } = inProcess();
    await expect(membership.apply(membershipConfig())).rejects.toThrow(
      /apply CustomResourceDefinition .* is forbidden/s,
    );
    expect(membership.state).toMatchObject({ id: cluster.uid });

    await grant("writer", ["*"]);
    await membership.apply(membershipConfig());
    expect([...hub.state.memberships.keys()]).toEqual([membershipName]);
    expect(await cluster.get(membershipObject)).toBeDefined();
  });

  test("waits for a CRD that is served late, and says why it is not", async () => {
    const [cluster] = clusters;
    const { h, membership } = (await scene(clusters)).inProcess();
    // The server does not accept a CRD whose names another one holds.
    await cluster.send("POST", crds, {
      metadata: { name: "squatters.hub.gke.io" },
      spec: {
        group: "hub.gke.io",
        scope: "Cluster",
        names: { kind: "Squatter", plural: "squatters", singular: "membership" },
        versions: [
          { name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } },
        ],
      },
    });
    const failure = await timedOutAfter(h, "already in use", () => membership.apply(membershipConfig()));
    expect(failure).toMatch(
      /Timed out after \w+ while waiting for the CRD memberships.hub.gke.io to be served.*"membership" is already in use/s,
    );

    const applying = membership.apply(membershipConfig());
    await logged(h, "Waiting for the CRD");
    await cluster.send("DELETE", `${crds}/squatters.hub.gke.io`);
    await applying;
    expect(await cluster.get(membershipObject)).toBeDefined();
  });

  test("can be destroyed after its cluster, without the artifacts", async () => {
    const { hub, point, inProcess } = await scene(clusters);
    const { h, membership } = inProcess();
    await membership.apply(membershipConfig());
    point({ a: clusters[0].as("revoked") });
    await expect(membership.destroy()).rejects.toThrow(/first apply delete_artifacts_on_destroy = false/);
    await membership.apply(membershipConfig({ delete_artifacts_on_destroy: false }));
    await membership.destroy();
    expect(h.warnings.join()).toContain("was not checked");
    expect(hub.state.memberships.size).toBe(0);
  });

  test("loses nothing when the reply to each write is lost once", async () => {
    const [cluster] = clusters;
    const { hub, point, inProcess } = await scene(clusters);
    const { ca, server: tls } = cluster.certificates;
    const seen = new Set();
    const front = await serveHttp({
      tls,
      async handle({ method, path, query, headers, text }) {
        const url = `${cluster.url}${path}?${query}`;
        const { status, bytes } = await sendOnce({
          tls: { ca },
          method,
          url,
          headers,
          body: text || undefined,
        });
        const isFirst = method !== "GET" && seen.size < seen.add(method + path).size;
        return isFirst ? { status: 502, headers: { "retry-after": "0" } } : { status, body: bytes };
      },
    });
    onTestFinished(() => front.close());
    point({ a: { ...cluster.as(), url: front.url } });

    const { agent, membership } = inProcess();
    await membership.apply(membershipConfig());
    await agent.apply(agentConfig());
    expect(await cluster.objects()).toHaveLength(16);
    await agent.destroy();
    await membership.destroy();
    expect([await cluster.objects(), hub.state.memberships.size]).toEqual([[], 0]);
  });

  test("follows a renamed context without registering again", async () => {
    const { hub, point, inProcess } = await scene(clusters);
    const { agent, membership } = inProcess();
    await membership.apply(membershipConfig({ k8s_context: "a" }));
    await agent.apply(agentConfig({ k8s_context: "a" }));
    const { uniqueId } = hub.state.membership(membershipName);

    point({ renamed: clusters[0].as() });
    expect((await membership.apply(membershipConfig({ k8s_context: "renamed" }))).action).toBe("update");
    expect((await agent.apply(agentConfig({ k8s_context: "renamed" }))).action).toBe("update");
    expect(hub.state.membership(membershipName).uniqueId).toBe(uniqueId);
  });

  test("puts a deleted Membership object back, renames by replacement, and can leave the artifacts", async () => {
    const [cluster] = clusters;
    const { hub, inProcess } = await scene(clusters);
    const { membership } = inProcess();
    await membership.apply(membershipConfig());
    await cluster.send("DELETE", membershipObject);
    expect((await membership.apply(membershipConfig())).action).toBe("update");

    const renamed = membershipConfig({ cluster_name: "renamed", delete_artifacts_on_destroy: false });
    expect((await membership.apply(renamed)).action).toBe("replace");
    await membership.destroy();
    expect(hub.state.memberships.size).toBe(0);
    expect((await cluster.get(membershipObject)).spec.owner.id).toMatch(/renamed$/);
  });

  test("stays in state until the Hub itself says that it is gone", async () => {
    const { hub, inProcess } = await scene(clusters);
    const { membership } = inProcess();
    await membership.apply(membershipConfig());
    hub.state.operationError = { code: 9, message: "The membership has subresources." };
    await expect(membership.destroy()).rejects.toThrow(/could not delete .* has subresources/s);

    for (const [kind, message] of [
      ["html", /404 Not Found, an HTML page/],
      ["expired", /fresh access_token/],
    ]) {
      hub.faults.inject({ kind, lasting: true });
      await expect(membership.refresh()).rejects.toThrow(message);
    }
    hub.faults.lift();
    const number = hub.state.projects.get("demo-project");
    hub.state.projects.delete("demo-project");
    await expect(membership.refresh()).rejects.toThrow(/403 PERMISSION_DENIED/);
    expect(membership.state).toBeDefined();

    hub.state.projects.set("demo-project", number);
    hub.state.memberships.clear();
    expect((await membership.apply(membershipConfig())).action).toBe("create");
  });
});

describeWith(["etcd", "kube-apiserver"], "anthos_cluster_membership, with a second cluster", () => {
  const clusters = realClusters(2);

  test("says that a rebuilt cluster's identity changed, and registers it again", async () => {
    const [old, rebuilt] = clusters;
    const { hub, point, inProcess } = await scene(clusters);
    const { h, agent, membership } = inProcess();
    await membership.apply(membershipConfig());
    await agent.apply(agentConfig());

    point({ a: rebuilt.as() });
    expect((await membership.plan(membershipConfig())).action).toBe("replace");
    expect((await agent.plan(agentConfig())).action).toBe("update");
    const changed = new RegExp(`identity changed.*${old.uid}.*${rebuilt.uid}`, "s");
    expect(h.warnings.filter((warning) => changed.test(warning))).toHaveLength(2);

    await membership.apply(membershipConfig());
    await agent.apply(agentConfig());
    expect([...hub.state.memberships.values()]).toMatchObject([{ externalId: rebuilt.uid }]);
    expect(agent.state).toMatchObject({ cluster_uid: rebuilt.uid, status: "installed" });
    expect(await rebuilt.objects()).toEqual(await old.objects());
  });

  test("deletes nothing in another cluster that the kubeconfig now points at", async () => {
    const [ours, theirs] = clusters;
    const { hub, point, inProcess } = await scene(clusters);
    const neighbour = inProcess();
    await neighbour.membership.apply(membershipConfig({ cluster_name: "theirs", k8s_context: "b" }));
    await neighbour.agent.apply(
      agentConfig({ cluster_name: "theirs", k8s_context: "b", version: oldVersion }),
    );
    const contents = async () => [await theirs.objects(), await theirs.get(membershipObject)];
    const before = await contents();
    const { h, agent, membership } = inProcess();
    await membership.apply(membershipConfig());
    await agent.apply(agentConfig());

    point({ a: theirs.as() });
    await expect(membership.apply(membershipConfig())).rejects.toThrow(
      /cannot become membership prod .* belongs to \S+theirs/,
    );
    expect(h.warnings.join()).toMatch(/identity changed.*so applying will fail/s);
    await expect(agent.destroy()).rejects.toThrow(/Nothing was destroyed/);
    expect(agent.state).toMatchObject({ cluster_uid: ours.uid });
    expect(await contents()).toEqual(before);
    expect(hub.state.memberships.get(membershipName).externalId).toBe(ours.uid);
  });

  describeWith(["terraform"], "under the CLI", (terraform) => {
    test("replaces nothing over a cluster that only an earlier refresh reached", async () => {
      const [ours, other] = clusters;
      const { point, workspace } = await scene(clusters);
      const tf = await workspace(terraform);
      await tf.apply(bothHcl());
      point({ a: other.as() });
      await tf.run(["apply", "-refresh-only", "-auto-approve"]);

      point({ a: ours.as() });
      const { stdout } = await tf.run(["plan", "-refresh=false", "-no-color"]);
      expect(stdout).toContain("0 to add, 2 to change, 0 to destroy");
      expect(stdout).not.toContain(other.uid);
    });
  });

  test("moves both resources when the context changes, and cleans up the old cluster", async () => {
    const [a, b] = clusters;
    const { agent, membership } = (await scene(clusters)).inProcess();
    await membership.apply(membershipConfig());
    await agent.apply(agentConfig());
    const installed = await a.objects();

    await expect(agent.apply(agentConfig({ k8s_context: "b" }))).rejects.toThrow(/register it again first/);
    expect([await a.objects(), await b.objects()]).toEqual([installed, []]);

    expect((await membership.apply(membershipConfig({ k8s_context: "b" }))).action).toBe("replace");
    expect((await agent.apply(agentConfig({ k8s_context: "b" }))).action).toBe("update");
    expect([await a.objects(), await b.objects()]).toEqual([[], installed]);
    expect(await a.get(membershipObject)).toBeUndefined();
  });

  test.each([true, false])("is not given up for a cluster that has an owner, artifacts %s", async (flag) => {
    const { hub, point, inProcess } = await scene(clusters);
    await inProcess().membership.apply(membershipConfig({ cluster_name: "theirs", k8s_context: "b" }));
    const { membership } = inProcess();
    const config = membershipConfig({ delete_artifacts_on_destroy: flag });
    await membership.apply(config);
    await expect(membership.apply({ ...config, k8s_context: "b" })).rejects.toThrow(/belongs to \S+theirs/);
    point({ a: clusters[1].as() });
    await expect(membership.apply(config)).rejects.toThrow(/belongs to \S+theirs/);
    if (flag) await expect(membership.destroy()).rejects.toThrow(/Nothing was destroyed/);
    expect(hub.state.memberships.has(membershipName)).toBe(true);
  });

  test("destroys only the membership when the kubeconfig reaches a stranger's agent", async () => {
    const [, other] = clusters;
    const { hub, point, inProcess } = await scene(clusters);
    const { h, agent, membership } = inProcess();
    await membership.apply(membershipConfig());
    await agent.apply(agentConfig());
    await other.createRelease(oldVersion);
    const before = await other.objects();

    point({ a: other.as() });
    await agent.destroy();
    await membership.destroy();
    expect(await other.objects()).toEqual(before);
    expect(h.warnings.join()).toContain("Nothing was deleted there");
    expect(hub.state.memberships.size).toBe(0);
  });

  test("adopts its own cluster's membership, and neither takes nor deletes another's", async () => {
    const { hub, register, inProcess } = await scene(clusters);
    const { membership } = inProcess();
    register(clusters[1]);
    await expect(membership.apply(membershipConfig())).rejects.toThrow(/already exists for another cluster/);

    const own = Object.assign(register(), { labels: { team: "platform" } });
    await membership.apply(membershipConfig());
    expect(hub.state.membership(membershipName)).toBe(own);

    const replaced = register(clusters[1]);
    await expect(membership.apply(membershipConfig())).rejects.toThrow(/already exists for another cluster/);
    await membership.destroy();
    expect(hub.state.membership(membershipName)).toBe(replaced);
  });
});
