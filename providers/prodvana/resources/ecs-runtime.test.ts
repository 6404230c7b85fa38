import { describe, expect, test } from "vitest";
import { describeEachCli } from "../../../test/support/tools.js";
import { ecsRuntimeData } from "../data-sources/ecs-runtime.js";
import { block, ecs, ecsAuth, inProcess, role, underCli } from "../test/fixtures/service.js";
import { ecsRuntime } from "./ecs-runtime.js";

async function start() {
  const { sim, h } = await inProcess();
  return { sim, h, runtime: h.resource(ecsRuntime), stored: () => sim.runtimes.get("main")?.auth.ecs };
}

describeEachCli("prodvana_ecs_runtime", (cli) => {
  test("is linked, updated, repaired, imported and removed", async () => {
    const { sim, tf } = await underCli(cli);
    const address = "prodvana_ecs_runtime.it";
    const hcl = (changes) => block('resource "prodvana_ecs_runtime" "it"', { ...ecs, ...changes });

    expect(await tf.apply(hcl())).toEqual({ [address]: "create" });
    const { id, auth } = sim.runtimes.get("main");
    expect(auth.ecs).toMatchObject(ecsAuth);

    sim.addEcs("main", { region: "eu-west-1" });
    expect(await tf.apply(hcl({ secret_key: "second-secret-key", assume_role_arn: role }))).toEqual({
      [address]: "update",
    });
    expect(sim.runtimes.get("main").auth.ecs).toMatchObject({
      ...ecsAuth,
      secretKey: "second-secret-key",
      assumeRoleArn: role,
    });

    await tf.run(["state", "rm", address]);
    await expect(tf.apply(hcl())).rejects.toThrow("terraform import prodvana_ecs_runtime.<name> main");
    await tf.import(address, "main");
    expect(await tf.apply()).toEqual({ [address]: "update" });
    expect(await tf.state(address)).toMatchObject({
      ...ecs,
      id,
      assume_role_arn: null,
      agent_api_token: null,
    });

    await tf.destroy();
    expect(sim.runtimes.size).toBe(0);
  });
});

test.each(["shown", "masked", "blank", "withheld"])(
  "settles and imports when credentials are %s",
  async (credentials) => {
    const { sim, h, runtime, stored } = await start();
    sim.behaviour.credentials = credentials;
    await runtime.apply({ ...ecs, assume_role_arn: role });
    const imported = h.resource(ecsRuntime);
    await imported.import("main");
    await imported.apply({ ...ecs, assume_role_arn: role });
    await imported.apply({ ...ecs, secret_key: "second-secret-key", assume_role_arn: role });
    expect(stored()).toMatchObject({ ...ecsAuth, secretKey: "second-secret-key", assumeRoleArn: role });
  },
);

test.each([
  { region: "eu-west-1" },
  { clusterArn: "arn:other" },
  { accessKey: "AKIAOTHER" },
  { assumeRoleArn: "" },
])("repairs the drift %j", async (drift) => {
  const { sim, runtime, stored } = await start();
  const config = { ...ecs, assume_role_arn: role };
  await runtime.apply(config);
  sim.addEcs("main", { assumeRoleArn: role, ...drift });
  expect(await runtime.apply(config)).toMatchObject({ action: "update" });
  expect(stored()).toMatchObject({ ...ecsAuth, assumeRoleArn: role });
});

test("a new name replaces it, and one removed elsewhere is created again", async () => {
  const { sim, runtime } = await start();
  await runtime.apply(ecs);
  expect(await runtime.apply({ ...ecs, name: "other" })).toMatchObject({ action: "replace" });
  expect([...sim.runtimes.keys()]).toEqual(["other"]);
  sim.runtimes.clear();
  expect(await runtime.apply({ ...ecs, name: "other" })).toMatchObject({ action: "create" });
});

test("white space around values is not sent and is no change", async () => {
  const { runtime, stored } = await start();
  const saved = {
    ...ecs,
    access_key: "\ufeffAKIAFIRST\r\n",
    secret_key: "  first-secret-key\n",
    assume_role_arn: "",
  };
  await runtime.apply(saved);
  expect(stored()).toMatchObject(ecsAuth);
  expect(await runtime.apply({ ...saved, access_key: ecs.access_key })).toMatchObject({ action: "none" });
});

test("a write-only key is sent when its version changes", async () => {
  const { runtime, stored } = await start();
  const config = (secret_key_wo, secret_key_wo_version) => ({
    ...ecs,
    secret_key: undefined,
    secret_key_wo,
    secret_key_wo_version,
  });
  await runtime.apply(ecs);
  expect(await runtime.apply(config("second-secret-key", 1))).toMatchObject({ action: "update" });
  expect(await runtime.apply(config("third-secret-key", 1))).toMatchObject({ action: "none" });
  expect(stored().secretKey).toBe("second-secret-key");
  await runtime.apply(config("third-secret-key", 2));
  expect(stored().secretKey).toBe("third-secret-key");
  expect(JSON.stringify(runtime.state)).not.toContain("secret-key");
});

describe("keys that the service refuses", () => {
  test.each([false, true])("fail a create, which is in the state only if stored (%s)", async (isStored) => {
    const { sim, runtime } = await start();
    sim.behaviour.refusedLinkIsStored = isStored;
    sim.organisation.revokedKeys.add(ecs.secret_key);
    await expect(runtime.apply(ecs)).rejects.toThrow("AWS did not accept the access key");
    expect(runtime.tainted).toBe(isStored);
    await runtime.apply({ ...ecs, secret_key: "second-secret-key" });
    expect(sim.runtimes.size).toBe(1);
  });

  test("fail an update, and are tried again", async () => {
    const { sim, runtime } = await start();
    await runtime.apply(ecs);
    sim.organisation.revokedKeys.add("second-secret-key");
    const rotated = { ...ecs, secret_key: "second-secret-key" };
    await expect(runtime.apply(rotated)).rejects.toThrow("AWS did not accept");
    sim.organisation.revokedKeys.clear();
    expect(await runtime.apply(rotated)).toMatchObject({ action: "update" });
  });
});

describe("another's runtime", () => {
  test("is not taken over, whatever its type", async () => {
    const { sim, runtime } = await start();
    sim.addK8s("main");
    await expect(runtime.apply(ecs)).rejects.toThrow("of type K8S. Choose another name.");
    await expect(runtime.import("main")).rejects.toThrow("is of type K8S, not ECS");
    expect(runtime.state).toBeUndefined();
    expect(sim.writes()).toEqual([]);
  });

  test("is not mistaken for one whose name is its id", async () => {
    const { sim, runtime } = await start();
    const { clusterId } = sim.addEcs("main");
    await expect(runtime.apply({ ...ecs, name: clusterId })).rejects.toThrow('is the id of runtime "main"');
    await expect(runtime.import(clusterId)).rejects.toThrow('is the id of runtime "main"');
    expect(sim.writes()).toEqual([]);
  });

  test.each(["update", "destroy"])("is left alone by %s if it took the name after the plan", async (step) => {
    const { sim, runtime, stored } = await start();
    await runtime.apply(ecs);
    const onHit = () => sim.runtimes.clear() ?? sim.addEcs("main", { accessKey: "AKIATHEIRS" });
    sim.faults.inject({ kind: "none", onHit });
    if (step === "destroy") await runtime.destroy();
    else await expect(runtime.apply({ ...ecs, region: "eu-west-1" })).rejects.toThrow("Plan again");
    expect(stored().accessKey).toBe("AKIATHEIRS");
  });
});

test.each([
  [{ name: "Main" }, "name", "lower-case"],
  [{ name: "a".repeat(64) }, "name", "1 to 63"],
  [{ name: "main-" }, "name", "not end with a hyphen"],
  [{ access_key: " " }, "access_key", "must not be empty"],
  [{ cluster_arn: "main" }, "cluster_arn", "must be an ARN, such as"],
  [{ assume_role_arn: "deploy" }, "assume_role_arn", "must be an ARN, such as"],
  [{ secret_key: undefined }, "secret_key", "secret_key_wo"],
  [{ secret_key_wo: "second-secret-key" }, "secret_key", "secret_key_wo"],
  [{ secret_key_wo_version: 1 }, "secret_key_wo_version", "secret_key_wo"],
])("refuses %j at plan", async (changes, attribute, cause) => {
  const { sim, runtime } = await start();
  const { message } = await runtime.plan({ ...ecs, ...changes }).catch((error) => error);
  expect(message).toContain(attribute);
  expect(message).toContain(cause);
  expect(sim.requests).toEqual([]);
});

test("the data source gives what the service shows", async () => {
  const { sim, h } = await start();
  const id = sim.addEcs("main").clusterId;
  const read = (name = "main") => h.read(ecsRuntimeData, { name });
  expect(await read()).toEqual({ ...ecs, id, secret_key: undefined });
  sim.behaviour.credentials = "shown";
  expect(await read()).toEqual({ ...ecs, id });
  await expect(read("other")).rejects.toThrow('no runtime named "other"');
});
