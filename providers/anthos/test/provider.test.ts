import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertNoSecrets, harness, secretMarker, workspace } from "terrasmith/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { describeSlowWith } from "../../../test/support/tools.js";
import { loopbackCertificates } from "../../shared/simulator/certificates.js";
import { serveConnectProxy } from "../../shared/simulator/connect-proxy.js";
import { serveHttp } from "../../shared/simulator/http-server.js";
import plugin from "../index.js";
import { clusterMembership } from "../resources/cluster-membership/index.js";
import { connectAgent } from "../resources/gke-connect-agent/index.js";
import { kubeconfigFor } from "../simulator/cluster.js";
import { serveHub } from "../simulator/hub.js";
import { simulate } from "../simulator/index.js";
import { agentConfig, bothHcl, entry, keyOf, membershipConfig } from "./fixtures/configurations.js";

async function closing(starting) {
  const started = await starting;
  onTestFinished(() => started.close());
  return started;
}

async function inProcess(config = {}) {
  const simulation = await closing(simulate());
  const h = harness(plugin, { env: simulation.env, config });
  const values = (more = {}) =>
    agentConfig({ cluster_name: "demo-cluster", k8s_config_file: simulation.variables.kubeconfig, ...more });
  return { ...simulation, h, agent: h.resource(connectAgent), values };
}

describe("bad input is refused at plan time", () => {
  test.each([
    [{ cluster_name: "Prod_1" }, /cluster_name.*lower-case letters, digits and hyphens/s],
    [{ namespace: "a/b" }, /namespace.*lower-case/s],
    [{ project: "My Project" }, /project.*such as "my-project"/s],
    [{ gcp_sa_key: btoa(keyOf("k")) }, /gcp_sa_key.*base64decode\(\)/s],
    [{ gcp_sa_key: "/keys/connect.json" }, /gcp_sa_key.*file\("key.json"\)/s],
    [{ gcp_sa_key: keyOf("a\nb").replace("\\n", "\n") }, /gcp_sa_key is not valid JSON.*line break/s],
    [{ gcp_sa_key: undefined }, /exactly one of gcp_sa_key and gcp_sa_key_wo/i],
    [{ gcp_sa_key_wo_version: 1 }, /also requires gcp_sa_key_wo/],
    [{ proxy: "proxy.test:3128" }, /proxy.*http:\/\/ or https:\/\//s],
    [
      { k8s_config_file: "users:\n- user: { token: MARKER }" },
      /^(?!.*MARKER).*k8s_config_file.*not its content/s,
    ],
  ])("%j", async (change, message) => {
    const { agent, values, faults } = await inProcess();
    await expect(agent.plan(values(change))).rejects.toThrow(message);
    expect(faults.requests).toEqual([]);
  });
});

test("takes an access token as a file holds it", async () => {
  const { agent, values, hub } = await inProcess({ access_token: "ya29.from-file\r\n" });
  hub.state.tokens.add("ya29.from-file");
  await agent.apply(values());
  expect(hub.requests[0].headers.authorization).toBe("Bearer ya29.from-file");
});

test("takes a path and a context as a file or a heredoc holds them", async () => {
  const { agent, values, variables, registered } = await inProcess();
  const location = { k8s_config_file: `  ${variables.kubeconfig}\r\n`, k8s_context: "registered\n" };
  expect((await agent.apply(values(location))).state.cluster_uid).toBe(registered.store.uid);
});

test("with is_upgrade, still installs the Secrets where there are none to keep", async () => {
  const { agent, values, registered } = await inProcess();
  const config = values({ proxy: "http://proxy.test", image_pull_secret_content: "{}" });
  await agent.apply(config);
  expect((await agent.apply({ ...config, is_upgrade: true, namespace: "moved" })).action).toBe("replace");
  expect(registered.store.list("secrets/moved", "").map(({ metadata }) => metadata.name)).toEqual([
    "http-proxy",
    "connect-image-pull-secret",
    "creds-gcp",
  ]);
});

describe("registering", () => {
  async function registering() {
    const all = await inProcess();
    const location = { k8s_config_file: all.variables.kubeconfig, k8s_context: "unregistered" };
    return { ...all, apply: () => all.h.resource(clusterMembership).apply(membershipConfig(location)) };
  }

  test("tells the Hub the cluster's version, and asks about exclusivity where gcloud does", async () => {
    const { apply, hub } = await registering();
    await apply();
    expect(hub.requests.find(({ method }) => method === "POST").json.endpoint).toEqual({
      kubernetesResource: { resourceOptions: { k8sVersion: "1.34" } },
    });
    const versions = hub.requests.flatMap(({ path }) => /^\/(\w+)\/.*Exclusivity/.exec(path)?.[1] ?? []);
    expect(new Set(versions)).toEqual(new Set(["v1alpha"]));
  });

  test("adopts a membership that appears just before the create only if it is this cluster's", async () => {
    const { apply, hub, faults, unregistered } = await registering();
    const appear = (uid) => {
      hub.state.memberships.clear();
      const onHit = () => hub.state.register("demo-project", "prod", uid);
      faults.inject({ kind: "none", match: /^GET .*memberships\/prod$/, onHit });
    };
    appear("another-cluster");
    await expect(apply()).rejects.toThrow("already exists for another cluster");
    appear(unregistered.store.uid);
    expect((await apply()).state).toMatchObject({ id: unregistered.store.uid, status: "registered" });
  });
});

test("waits for as many pods as the Deployment asks for, not only those that exist", async () => {
  const { h, agent, values, registered, faults, hub } = await inProcess();
  const key = `deployments/gke-connect/gke-connect-agent-${hub.state.version}`;
  const onHit = () => registered.store.merge(key, { spec: { replicas: 2 } });
  faults.inject({ kind: "none", match: /^PATCH .*deployments/, onHit });
  const applying = agent.apply(values({ wait_until_available: true }));
  await expect.poll(() => JSON.stringify(h.logs), { timeout: 60_000 }).toContain("1 of 2 pods");
  registered.store.merge(key, { status: { replicas: 2, updatedReplicas: 2, availableReplicas: 2 } });
  expect((await applying).state.status).toBe("installed");
});

test("says how to get past a cluster that a refresh cannot reach", async () => {
  const { agent, values, faults } = await inProcess();
  await agent.apply(values());
  faults.inject({ kind: "expired", lasting: true });
  await expect(agent.destroy()).rejects.toThrow(/-refresh=false.*terraform state rm.*401/s);
});

describe("with a membership that names no cluster, the agent", () => {
  async function unnamed() {
    const all = await inProcess();
    all.hub.state.register("demo-project", "demo-cluster");
    const claimOther = (cluster_name) =>
      all.h.resource(clusterMembership).apply(
        membershipConfig({
          cluster_name,
          k8s_config_file: all.variables.kubeconfig,
          k8s_context: "unregistered",
        }),
      );
    return { ...all, claimOther, elsewhere: all.values({ k8s_context: "unregistered" }) };
  }

  test("is not installed over that of a cluster with another owner", async () => {
    const { h, agent, elsewhere, claimOther, unregistered } = await unnamed();
    await claimOther("theirs");
    await h
      .resource(connectAgent)
      .apply({ ...elsewhere, cluster_name: "theirs", version: "1", gcp_sa_key: keyOf("theirs") });
    const before = structuredClone(unregistered.store.objects);
    await expect(agent.apply(elsewhere)).rejects.toThrow(/belongs to \S+theirs/);
    expect(unregistered.store.objects).toEqual(before);
  });

  test("moves only to a cluster whose Membership object names it", async () => {
    const { agent, values, elsewhere, claimOther, hub, registered, unregistered } = await unnamed();
    await agent.apply(values());
    const sizes = () => [registered, unregistered].map(({ store }) => store.objects.size);
    await expect(agent.apply(elsewhere)).rejects.toThrow(/was not moved.*-replace/s);
    expect(sizes()).toEqual([18, 1]);

    hub.state.memberships.clear();
    await claimOther("demo-cluster");
    hub.state.register("demo-project", "demo-cluster");
    await agent.apply(elsewhere);
    expect(sizes()).toEqual([1, 20]);
  });

  test("says why it cannot be imported", async () => {
    const { agent } = await unnamed();
    await expect(agent.import("demo-project/demo-cluster")).rejects.toThrow(/names its cluster/);
  });
});

test("changes nothing in a cluster that has no membership, and imports no agent that is not there", async () => {
  const { agent, values, registered } = await inProcess();
  await expect(agent.apply(values({ cluster_name: "absent" }))).rejects.toThrow(/Register the cluster first/);
  await expect(agent.import("demo-project/absent")).rejects.toThrow();
  expect(registered.store.objects.size).toBe(1);
});

test.each([
  ["a redirect", (url) => ({ status: 307, headers: { location: url } }), /a redirect .* not followed/],
  ["a gateway's JSON", () => ({ json: { ok: true } }), /JSON of an unexpected shape/],
  [
    "a gateway's JSON 404",
    () => ({ status: 404, json: { message: "no route" } }),
    /404 Not Found, with JSON/,
  ],
  ["an endless reply", () => ({ body: Buffer.alloc(33 << 20) }), /larger than the limit/],
])("takes %s for no answer of the Hub's", async (_what, reply, message) => {
  const elsewhere = await closing(serveHttp({ handle: () => ({}) }));
  const gateway = await closing(serveHttp({ handle: () => reply(elsewhere.url) }));
  const { agent, values } = await inProcess({ hub_url: gateway.url });
  await expect(agent.apply(values())).rejects.toThrow(message);
  expect(elsewhere.requests).toEqual([]);
});

describeSlowWith(["terraform"], "under the CLI", (cli) => {
  test("uses default credentials, a proxy and a private CA, and shows no secret, even in failures", async () => {
    const [key, pull, password, subject, token, clusterToken] = [
      "key",
      "pull",
      "password",
      "subject",
      "token",
      "kube",
    ].map(secretMarker);
    const { ca, server: tls } = await loopbackCertificates();
    const { unregistered } = await closing(simulate());
    const hub = await closing(serveHub({ tls }));
    const sts = await closing(
      serveHttp({ tls, handle: () => ({ json: { access_token: token, expires_in: 3600 } }) }),
    );
    const proxy = await closing(serveConnectProxy());
    const proxied = ({ port }) => `https://proxied.localhost:${port}`;
    hub.state.tokens.add(token);

    const tf = await closing(workspace({ cli, providers: { anthos: entry } }));
    const save = (name, text) => {
      writeFileSync(join(tf.dir, name), text);
      return join(tf.dir, name);
    };
    const source = { token_url: proxied(sts), credential_source: { file: save("subject", subject) } };
    const adc = { type: "external_account", audience: "pool", subject_token_type: "jwt", ...source };
    const kubeconfig = (cluster) => save("kubeconfig", kubeconfigFor({ cluster }));
    Object.assign(tf.env, {
      TF_LOG: "trace",
      ANTHOS_HUB_URL: proxied(hub),
      GOOGLE_APPLICATION_CREDENTIALS: save("adc.json", JSON.stringify(adc)),
      KUBECONFIG: kubeconfig({ ...unregistered, url: proxied(unregistered) }),
      HTTPS_PROXY: proxy.url,
      NODE_EXTRA_CA_CERTS: save("ca.pem", ca),
    });
    const hcl = (version) =>
      bothHcl().replace(
        /gcp_sa_key.*/,
        Object.entries({
          version,
          gcp_sa_key: keyOf(key),
          image_pull_secret_content: pull,
          proxy: `http://me:${encodeURIComponent(password)}@proxy.test`,
        })
          .map(([name, value]) => `${name} = ${JSON.stringify(value)}`)
          .join("\n"),
      );
    await tf.apply(hcl("1"));
    expect(new Set(proxy.tunnels)).toEqual(
      new Set([sts, hub, unregistered].map(({ port }) => `proxied.localhost:${port}`)),
    );

    // A careless service repeats the whole request in its error.
    const echo = (request) =>
      JSON.stringify([[...request.query], `${request.query}`, request.headers, request.text]);
    const careless = await closing(
      serveHttp({
        tls,
        handle(request) {
          const message = echo(request);
          return { status: 400, json: { kind: "Status", message, error: { message } } };
        },
      }),
    );
    tf.env.ANTHOS_HUB_URL = careless.url;
    await tf.write(hcl("2"));
    const fromHub = await tf.run(["apply", "-auto-approve", "-refresh=false", "-json"]);
    expect(fromHub.stdout).toContain("imagePullSecretContent");

    tf.env.ANTHOS_HUB_URL = hub.url;
    kubeconfig({ url: careless.url, ca, token: clusterToken });
    const fromCluster = await tf.plan().catch((error) => error.message);
    expect(fromCluster).toContain("authorization");
    assertNoSecrets([key, pull, password, subject, token, clusterToken], {
      log: tf.logs,
      fromHub: fromHub.stdout,
      fromCluster,
    });
  });

  test.each([
    ["basic", { agent: "demo-project/demo-cluster/gke-connect", status: "installed" }],
    ["register", { agent: "installed", cluster_uid: "b84e0d17-2c95-4f3b-8a6e-91d7c0f5e324" }],
  ])("the example %s runs against the stand-ins", async (name, outputs) => {
    const { env, variables, hub, registered, unregistered } = await closing(simulate());
    const tf = await closing(workspace({ cli, providers: { anthos: entry }, env, variables }));
    await tf.apply(
      readFileSync(new URL(`../../../examples/anthos/${name}/main.tf`, import.meta.url), "utf8"),
    );
    expect(await tf.outputs()).toMatchObject(outputs);
    await tf.destroy();
    expect([
      hub.state.memberships.size,
      registered.store.objects.size,
      unregistered.store.objects.size,
    ]).toEqual([1, 1, 1]);
  });
});
