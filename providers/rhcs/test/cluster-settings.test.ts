// What is particular to the autoscalers, ingresses, configs and credentials of a cluster.
import { assertNoSecrets } from "terrasmith/testing";
import { expect, test } from "vitest";
import { imageMirrorList } from "../data-sources/image-mirrors.js";
import { logForwarderList } from "../data-sources/log-forwarders.js";
import { breakGlassCredential } from "../resources/break-glass-credential.js";
import { clusterAutoscaler } from "../resources/cluster-autoscaler.js";
import { defaultIngress } from "../resources/default-ingress.js";
import { hcpClusterAutoscaler } from "../resources/hcp-cluster-autoscaler.js";
import { hcpDefaultIngress } from "../resources/hcp-default-ingress.js";
import { imageMirror } from "../resources/image-mirror.js";
import { kubeletConfig } from "../resources/kubeletconfig.js";
import { logForwarder } from "../resources/log-forwarder.js";
import { tuningConfig } from "../resources/tuning-config.js";
import { classicCluster, held, hostedCluster, inCluster } from "./fixtures/parts.js";

test("an autoscaler manages only what is configured, and says what it cannot unset", async () => {
  const { h, cluster, apply, plan } = await inCluster(clusterAutoscaler, classicCluster);
  const cores = { min: 0, max: 64 };
  const gpus = [{ type: "nvidia.com/gpu", range: { min: 0, max: 2 } }];
  const first = {
    log_verbosity: 4,
    max_node_provision_time: "1h",
    resource_limits: { cores, gpus },
    scale_down: {},
  };
  await apply(first);
  const [autoscaler] = held(cluster, "autoscaler");
  autoscaler.resource_limits.max_nodes_total = 9;
  autoscaler.max_node_provision_time = "60m";
  expect((await plan(first)).action).toBe("none");

  await apply({ resource_limits: { cores } });
  expect(held(cluster, "autoscaler")).toMatchObject([
    { log_verbosity: 4, resource_limits: { cores, gpus: [], max_nodes_total: 9 } },
  ]);
  expect(h.warnings.join()).toContain(
    "OCM keeps the present value of max_node_provision_time, log_verbosity",
  );
});

test("a hosted autoscaler takes the empty limits that Red Hat's module gives it", async () => {
  const { cluster, apply } = await inCluster(hcpClusterAutoscaler, hostedCluster);
  await apply({ pod_priority_threshold: 0, resource_limits: {} });
  expect(held(cluster, "autoscaler")).toMatchObject([
    { pod_priority_threshold: 0, max_pod_grace_period: 600 },
  ]);
});

const route = (name) => ({ hostname: `${name}.example.com`, tls_secret_ref: name });
const blank = { hostname: "", tls_secret_ref: "" };

test("what leaves the configuration of an ingress is cleared, and nothing else is sent", async () => {
  const { apply, bodies } = await inCluster(defaultIngress, classicCluster);
  await apply({ route_selectors: { a: "1" }, component_routes: { oauth: route("a"), console: route("b") } });
  await apply({ component_routes: { console: route("b") } });
  const patch = bodies("PATCH").at(-1);
  expect(Object.keys(patch)).toEqual(["kind", "route_selectors", "component_routes"]);
  expect(patch).toMatchObject({
    route_selectors: {},
    component_routes: { oauth: blank, console: route("b") },
  });
  await expect(apply({ id: "other" })).rejects.toThrow("default ingress is");
});

test.each([blank, null])("a hosted ingress keeps a route that is written as %j", async (downloads) => {
  const { cluster, apply } = await inCluster(hcpDefaultIngress, hostedCluster, {
    listening_method: "external",
  });
  await apply({ component_routes: { console: route("a"), downloads: route("b") } });
  await apply({ component_routes: { console: route("a"), downloads } });
  expect(held(cluster, "ingresses")[0].component_routes).toMatchObject({
    console: route("a"),
    downloads: blank,
  });
});

test("a classic cluster has one kubelet config, which is imported by the cluster alone", async () => {
  const { h, cluster, config, apply } = await inCluster(kubeletConfig, classicCluster, {
    pod_pids_limit: 20_000,
  });
  const { state } = await apply();
  expect(h.warnings.join()).toContain("needs Red Hat's agreement");
  const second = h.resource(kubeletConfig);
  await expect(second.apply(config({}))).rejects.toThrow(`${cluster.id},${state.id}`);
  await second.import(cluster.id);
  expect(second.state).toEqual(state);
});

test("a tuning config takes YAML as it is saved, and sees drift", async () => {
  const { cluster, apply, plan } = await inCluster(tuningConfig, hostedCluster, { name: "fast" });
  const spec = "\uFEFF  profile:\r\n    - name: fast\r\n";
  await apply({ spec });
  expect((await plan({ spec: '{"profile":[{"name":"fast"}]}' })).action).toBe("none");
  held(cluster, "tuning_configs")[0].spec = {};
  await apply({ spec });
  expect(held(cluster, "tuning_configs")[0].spec).toEqual({ profile: [{ name: "fast" }] });
  await expect(plan({ spec: "{" })).rejects.toThrow("not valid YAML");
  await expect(plan({ spec: "[1]" })).rejects.toThrow("must be an object");
});

test("a mirror is not replaced by one whose source is taken, and the data sources list what there is", async () => {
  const { h, cluster } = await inCluster(imageMirror, hostedCluster);
  const mirrorOf = (source) => ({ cluster_id: cluster.id, source, mirrors: ["mirror.example.com"] });
  const [first, second] = [h.resource(imageMirror), h.resource(imageMirror)];
  await first.apply(mirrorOf("a.example.com"));
  await second.apply(mirrorOf("b.example.com"));
  await expect(second.plan(mirrorOf("a.example.com"))).rejects.toThrow("already has a mirror of that source");
  const { image_mirrors } = await h.read(imageMirrorList, { cluster_id: cluster.id });
  expect(image_mirrors.map(({ source }) => source)).toEqual(["a.example.com", "b.example.com"]);

  const cloudwatch = { log_group_name: "shop", log_distribution_role_arn: "arn" };
  await h.resource(logForwarder).apply({ cluster: cluster.id, cloudwatch, applications: ["etcd"] });
  expect((await h.read(logForwarderList, { cluster: cluster.id })).items).toMatchObject([
    { cluster_id: cluster.id, cloudwatch, applications: ["etcd"] },
  ]);
});

test("a break-glass kubeconfig is in no log, and a destroy warns that it still works", async () => {
  const { h, resource, apply, plan } = await inCluster(breakGlassCredential, hostedCluster);
  const { state } = await apply();
  expect(state).toMatchObject({ status: "issued", expiration_timestamp: expect.stringMatching(/:\d\dZ$/) });
  await expect(plan({ expiration_duration: "5m" })).rejects.toThrow("from 10m to 24h");
  await resource.destroy();
  expect(h.warnings.join()).toContain("works until it expires");
  assertNoSecrets([`key-${state.id}`], { log: h.logs, warnings: h.warnings });
});

test("a break-glass credential is refused in a classic cluster", async () => {
  const { apply } = await inCluster(breakGlassCredential, classicCluster);
  await expect(apply()).rejects.toThrow("only hosted clusters have break-glass credentials");
});
