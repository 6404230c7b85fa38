import { inject } from "vitest";
import { faultSuite } from "../../../test/faults/suite.js";
import plugin from "../index.js";
import { application } from "../resources/application.js";
import { containerRegistry } from "../resources/container-registry.js";
import { ecrRegistry } from "../resources/ecr-registry.js";
import { ecsRuntime } from "../resources/ecs-runtime.js";
import { k8sRuntime } from "../resources/k8s-runtime.js";
import { managedK8sRuntime } from "../resources/managed-k8s-runtime/index.js";
import { releaseChannel } from "../resources/release-channel.js";
import { runtimeLink } from "../resources/runtime-link.js";
import { ecs, ecsAuth, entry, labels, role, service } from "./fixtures/service.js";

const sample = inject("quick") ? 3 : 20;

async function world(configurations, describe, prepare = () => {}) {
  const sim = await service();
  prepare(sim);
  const objects = () =>
    Object.fromEntries([...sim.runtimes].map(([name, runtime]) => [name, describe(runtime)]));
  return { ...sim, ...configurations, objects, importId: () => "main" };
}

faultSuite({
  type: "prodvana_ecs_runtime",
  plugin,
  resource: ecsRuntime,
  entry,
  sample,
  sampleCli: true,
  start: () =>
    world(
      { create: ecs, update: { ...ecs, secret_key: "second-secret-key", assume_role_arn: role } },
      ({ auth: { ecs } }) => ({ ...ecs, _unknownFields: undefined }),
    ),
  expected: {
    create: { main: ecsAuth },
    update: { main: { ...ecsAuth, secretKey: "second-secret-key", assumeRoleArn: role } },
    delete: {},
  },
});

faultSuite({
  type: "prodvana_k8s_runtime",
  plugin,
  resource: k8sRuntime,
  entry,
  sample,
  start: () =>
    world(
      {
        create: { name: "main", labels: labels({ a: "1" }) },
        update: { name: "main", labels: labels({ a: "2", b: "3" }) },
      },
      ({ config }) => config.labels.map(({ label, value }) => `${label}=${value}`),
    ),
  expected: { create: { main: ["a=1"] }, update: { main: ["a=2", "b=3"] }, delete: {} },
});

const untouched = { main: "main" };

faultSuite({
  type: "prodvana_runtime_link",
  plugin,
  resource: runtimeLink,
  entry,
  sample,
  start: () =>
    world(
      { create: { name: "main" }, update: { name: "main", timeout: "1m" } },
      ({ config }) => config.name,
      (sim) => sim.addK8s("main"),
    ),
  expected: { create: untouched, update: untouched, delete: untouched },
});

/** A suite whose `start` gives the rest of its world, from a fresh simulator. */
function suite(type, resource, start, expected) {
  const begin = async () => {
    const sim = await service();
    return { ...sim, importId: () => "main", ...start(sim) };
  };
  faultSuite({ type, plugin, resource, entry, sample, start: begin, expected });
}

const each = (map, describe) => [...map.values()].map(describe);

suite(
  "prodvana_application",
  application,
  ({ applications }) => ({
    create: { name: "main", description: "one" },
    update: { name: "main", description: "two", no_cleanup_on_delete: true },
    objects: () =>
      each(applications.stored, ({ config, metadata }) => [metadata.description, config.noCleanupOnDelete]),
  }),
  { create: [["one", false]], update: [["two", true]], delete: [] },
);

suite(
  "prodvana_release_channel",
  releaseChannel,
  (sim) => {
    sim.addK8s("k8s");
    sim.addApplication("shop");
    const channel = (string_value) => ({
      application: "shop",
      name: "main",
      runtimes: [{ runtime: "k8s" }],
      constants: [{ name: "a", string_value }],
    });
    return {
      create: channel("one"),
      update: channel("two"),
      objects: () =>
        each(sim.applications.stored.get("shop").channels, ({ config }) => config.constants[0].text.value),
      importId: () => "shop/main",
    };
  },
  { create: ["one"], update: ["two"], delete: [] },
);

for (const [type, resource, withSecret] of [
  [
    "prodvana_container_registry",
    containerRegistry,
    (password) => ({ url: "https://images.invalid", username: "ci", password }),
  ],
  [
    "prodvana_ecr_registry",
    ecrRegistry,
    (secret_access_key) => ({
      region: "us-east-1",
      credentials_auth: { access_key_id: "AKIA", secret_access_key },
    }),
  ],
]) {
  suite(
    type,
    resource,
    ({ registries }) => ({
      create: { name: "main", ...withSecret("first-secret") },
      update: { name: "main", ...withSecret("second-secret") },
      objects: () => each(registries.stored, ({ secret, ecr }) => ecr?.secretKey ?? secret),
    }),
    { create: ["first-secret"], update: ["second-secret"], delete: [] },
  );
}

const installed = (value) => [
  `runtime ${value} ${value}`,
  "ClusterRoleBinding",
  `Deployment ${value}`,
  "Namespace",
  "ServiceAccount",
];

suite(
  "prodvana_managed_k8s_runtime",
  managedK8sRuntime,
  ({ kube, runtimes, cluster }) => {
    const runtime = (value) => ({
      name: "main",
      ...kube,
      agent_env: { A: value },
      labels: labels({ a: value }),
    });
    const describe = ({ kind, spec }) =>
      spec ? `${kind} ${spec.template.spec.containers[0].env.at(-1).value}` : kind;
    return {
      create: runtime("1"),
      update: runtime("2"),
      objects: () => [
        ...each(runtimes, ({ auth, config }) => `runtime ${auth.k8s.agentEnv.A} ${config.labels[0]?.value}`),
        // The first is kube-system.
        ...each(cluster.objects, describe).slice(1).sort(),
      ],
    };
  },
  { create: installed("1"), update: installed("2"), delete: [] },
);
