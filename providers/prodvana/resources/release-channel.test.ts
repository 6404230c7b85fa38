import { expect, test } from "vitest";
import { releaseChannelData } from "../data-sources/release-channel.js";
import { inProcess, undeclared } from "../test/fixtures/service.js";
import { releaseChannel } from "./release-channel.js";

const plain = { application: "shop", name: "main", runtimes: [{ runtime: "k8s" }] };
const on = { enabled: true };
const protection = {
  ref: {
    name: "no-alerts",
    parameters: [
      { name: "text", string_value: "" },
      { name: "count", int_value: -(2n ** 63n) },
      { name: "zero", int_value: 0n },
      { name: "tag", docker_image_tag_value: "v1" },
      { name: "key", secret_value: { key: "pager", version: "pager-1" } },
    ],
  },
  pre_approval: on,
  post_approval: on,
  deployment: on,
  post_deployment: { enabled: true, delay_check_duration: "1.5s", check_duration: "90m" },
};
const full = {
  ...plain,
  runtimes: [
    { runtime: "k8s", name: "own", k8s_namespace: "shop" },
    { runtime: "ecs", ecs_prefix: "shop" },
  ],
  policy: {
    default_env: {
      EMPTY: { value: "" },
      KEY: { secret: { key: "a", version: "a-1" } },
      URL: { kubernetes_secret: { secret_name: "db", key: "url" } },
    },
  },
  constants: [{ name: "tier", string_value: "" }],
  release_channel_stable_preconditions: [{ release_channel: "staging" }],
  manual_approval_preconditions: [{}, { name: "on-call", description: "Ready?", every_action: true }],
  shared_manual_approval_preconditions: [{ name: "release" }],
  protections: [protection],
  convergence_protections: [{ name: "quiet", ref: { name: "no-alerts" }, deployment: on }],
  service_instance_protections: [{ ref: { name: "healthy" }, post_deployment: on }],
  disable_all_protections: true,
};

async function start() {
  const { sim, h } = await inProcess();
  sim.addK8s("k8s");
  sim.addEcs("ecs");
  sim.addApplication("shop");
  const stored = () => sim.applications.stored.get("shop").channels.get("main").config;
  return { sim, h, stored, channel: h.resource(releaseChannel) };
}

test("takes every setting, gives it back, and clears it", async () => {
  const { h, channel, stored } = await start();
  const { state } = await channel.apply(full);
  expect(state).toMatchObject(full);
  expect(state.runtimes[1]).toMatchObject({ name: "ecs", type: "LONG_LIVED_COMPUTE" });
  expect(stored().protections[0].stages[3].postDeployment).toMatchObject({
    delay: { seconds: 1, nanos: 500_000_000 },
    duration: { seconds: 5400 },
  });
  expect(stored().serviceInstanceProtections[0].stages[0].postDeployment.duration.seconds).toBe(600);
  await channel.verifyImport({ id: "shop/main" });

  const post_deployment = { enabled: true, delay_check_duration: "1.5s", check_duration: "1h30m0s" };
  expect(await h.read(releaseChannelData, { application: "shop", name: "main" })).toMatchObject({
    ...full,
    id: state.id,
    protections: [{ ...protection, name: "no-alerts", post_deployment }],
  });

  expect((await channel.apply(plain)).state.id).toBe(state.id);
  expect(stored()).toMatchObject({
    policy: undefined,
    preconditions: [],
    protections: [],
    constants: [],
    disableAllProtections: false,
  });
  await channel.verifyDestroy();
});

test("never sends back the namespace that Prodvana chose", async () => {
  const { channel, stored } = await start();
  expect((await channel.apply(plain)).state.runtimes[0].k8s_namespace).toBe("pvn-shop-main");
  await channel.apply({ ...plain, disable_all_protections: true });
  expect(stored().runtimes[0].orchestration).toBeUndefined();
});

test("settles with empty settings and stages that are turned off", async () => {
  const { channel, stored } = await start();
  const off = {
    pre_approval: {},
    post_approval: { enabled: false },
    post_deployment: { check_duration: "1m" },
  };
  const protections = [{ ref: { name: "a", parameters: [] }, deployment: on, ...off }];
  await channel.apply({ ...plain, policy: { default_env: {} }, constants: [], protections });
  expect(stored().protections[0].stages).toHaveLength(1);
  await channel.apply({
    ...plain,
    policy: {},
    protections: [{ ref: { name: "b" }, deployment: on }, ...protections],
  });
});

test.each([
  ["a removed approval", (config) => config.preconditions.splice(1)],
  ["removed protections", (config) => config.protections.splice(0)],
  ["a removed stage", (config) => config.protections[0].stages.shift()],
  [
    "another namespace",
    (config) => Object.assign(config.runtimes[0].orchestration.k8s, { namespace: "other" }),
  ],
  ["an added variable", (config) => Object.assign(config.policy.defaultEnv, { MORE: { value: "1" } })],
])("shows %s as drift, and undoes it", async (_title, edit) => {
  const { channel, stored } = await start();
  await channel.apply(full);
  const before = structuredClone(stored());
  edit(stored());
  expect((await channel.apply(full)).action).toBe("update");
  expect(stored()).toEqual(before);
});

test("keeps what it has no attribute for", async () => {
  const { channel, stored } = await start();
  await channel.apply(full);
  const parts = () => [
    stored(),
    stored().preconditions[2].approval,
    stored().preconditions[3].sharedApproval,
    stored().protections[0].stages[2].deployment,
  ];
  for (const part of parts()) Object.assign(part, undeclared(15));
  stored().preconditions.push(undeclared(3), { stable: undeclared(3) });
  expect((await channel.plan(full)).action).toBe("none");

  await channel.apply({ ...full, constants: undefined });
  for (const part of parts()) expect(Object.keys(part._unknownFields)).toEqual([`${15 << 3}`]);
  expect(stored().preconditions).toHaveLength(6);
});

test("is gone with its application", async () => {
  const { sim, channel } = await start();
  await channel.apply(plain);
  sim.applications.stored.clear();
  await expect(channel.apply(plain)).rejects.toThrow('Application "shop" does not exist');
  expect(channel.state).toBeUndefined();
});

test.each([
  [{ policy: { default_env: { A: {} } } }, "exactly one of value, secret and kubernetes_secret"],
  [{ runtimes: [{ runtime: "k8s", k8s_namespace: "a", ecs_prefix: "b" }] }, "cannot be set together"],
  [
    { protections: [{ ref: { name: "a" }, post_deployment: { check_duration: "10" } }] },
    "must be a duration",
  ],
  [
    { protections: [{ ref: { name: "a", parameters: [{ name: "n", int_value: 2n ** 63n }] } }] },
    "must fit in 64 bits",
  ],
  [{ runtimes: [{ runtime: "absent" }] }, 'there is no runtime "absent"'],
])("refuses bad input, and stores nothing (%#)", async (change, message) => {
  const { channel } = await start();
  await expect(channel.apply({ ...plain, ...change })).rejects.toThrow(message);
  expect(channel.state).toBeUndefined();
});

test("names the form of its import ID", async () => {
  await expect((await start()).channel.import("main")).rejects.toThrow("<application>/<name>");
});
