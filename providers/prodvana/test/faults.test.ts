import { inject } from "vitest";
import { faultSuite } from "../../../test/faults/suite.js";
import plugin from "../index.js";
import { ecsRuntime } from "../resources/ecs-runtime.js";
import { k8sRuntime } from "../resources/k8s-runtime/index.js";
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
