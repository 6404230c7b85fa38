// What a generated provider does, against a service that has one of each habit.

import { load } from "js-yaml";
import { harness, testFaults, testLife } from "terrasmith/testing";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { succeed } from "../cli/fixtures/run.js";
import { depotSpec, startDepot } from "./fixtures/depot.js";
import { newProject, overlayOf } from "./fixtures/project.js";

const project = newProject();
const report = await project.generate(depotSpec);
const { plugin, resource, dataSource } = await project.load();
afterAll(project.remove);

async function start(type) {
  const depot = await startDepot();
  const provider = harness(plugin, { config: depot.config });
  return { ...depot, provider, one: provider.resource(resource(type)) };
}

it("passes the strict type check and the linter, with no cast", async () => {
  expect(await succeed("node_modules/typescript/bin/tsc", ["-p", project.dir])).toBe("");
  await succeed(`${process.cwd()}/node_modules/.bin/biome`, ["lint", "--error-on-warnings", "src"], {
    cwd: project.dir,
  });
  expect(project.read("src/resources/project.ts")).not.toMatch(/\bas [a-zA-Z]+[;,)]|: any\b/);
});

it("reports what it made and what it skipped", () => {
  expect(report).toMatch(/resource +depot_project_bucket +\/projects\/\{project_id\}\/buckets\/\{name\}/);
  expect(report).toMatch(/POST \/reboot +it is not a create, read, update, delete or list/);
  expect(report).toMatch(/project\.parent +contains itself, so it is free-form data/);
  expect(report).toContain("Resources: 4. Data sources: 7. Operations skipped: 2.");
});

it("keeps a description's text as text", () => {
  expect(resource("project").root.attributes.description.description).toBe(
    'Ends */ a comment, " a string, `${process.exit(1)}` a template\u2028and \\',
  );
});

describe("a resource whose ID the service chooses", () => {
  it("is created, changed, cleared, imported and destroyed", async () => {
    const { one, objects } = await start("project");
    const rules = [{ max_age: 3, extra_data: '{ "a": [1] }' }];
    const { state } = await one.apply({
      name: "a",
      description: "Text",
      count_value: 2,
      rules,
      settings: { b: true },
    });
    expect(state).toMatchObject({
      id: 1n,
      tier: "free",
      region: "east",
      branch: "main",
      api_key: "key-of-1",
    });
    expect(objects.get("/projects/1")).toMatchObject({
      count: 2,
      rules: [{ maxAge: 3, extraData: { a: [1] } }],
      settings: { b: true },
    });

    expect(await one.apply({ name: "b", branch: "dev", rules })).toMatchObject({
      action: "update",
      state: { api_key: "key-of-1" },
    });
    expect(objects.get("/projects/1")).toMatchObject({ name: "b", description: "", branch: "dev" });
    expect(await one.apply({ name: "b" })).toMatchObject({ action: "update", state: { branch: "main" } });
    expect(objects.get("/projects/1").rules).toEqual([]);
    expect((await one.plan({ name: "b", region: "west" })).replace).toEqual(["region"]);
    await one.verifyImport({ id: "1" });
    await one.verifyDestroy();
  });

  it.each([
    [{ name: "A" }, "must match ^[a-z0-9]+$"],
    [{ name: "a", tier: "gold" }, 'must be one of "free", "paid"'],
    [{ name: "a", count_value: 10 }, "must be between 1 and 9"],
    [{ name: "a", password: "abcd", password_wo: "abcd" }, "password_wo"],
  ])("refuses %o", async (config, message) => {
    await expect((await start("project")).one.plan(config)).rejects.toThrow(message);
  });

  it("sends a write-only secret, and stores neither it nor the service's stars", async () => {
    const { one, objects } = await start("project");
    await one.apply({ name: "a", password_wo: "first", password_wo_version: 1 });
    await one.apply({ name: "a", password_wo: "second", password_wo_version: 2 });
    expect(objects.get("/projects/1").password).toBe("second");
    expect([one.state.password, one.state.password_wo]).toEqual([undefined, undefined]);
  });

  it("looks first, on every page, where the service would let a name repeat", async () => {
    const { one, provider, objects } = await start("project");
    for (const name of ["a", "b", "c"]) await provider.resource(resource("project")).apply({ name });
    await expect(one.apply({ name: "c" })).rejects.toThrow("terraform import depot_project.<name> 3");
    expect(objects.size).toBe(3);
    const { items } = await provider.read(dataSource("projects"), { tier: "free" });
    expect(items.map(({ name }) => name)).toEqual(["a", "b", "c"]);
    expect(await provider.read(dataSource("project"), { id: 2n })).toMatchObject({ name: "b" });
  });

  it("is gone for the service's 404, but not for that of a wrong URL", async () => {
    const { one, objects, config } = await start("project");
    await one.apply({ name: "a" });
    const astray = harness(plugin, { config: { ...config, url: `${config.url}/v2` } }).resource(
      resource("project"),
    );
    await astray.restore({ id: 1, name: "a" });
    await expect(astray.refresh()).rejects.toThrow("So did /health, which always exists");
    objects.clear();
    expect(await one.refresh()).toBeUndefined();
  });

  it.each([
    ["project", { name: "a" }, { name: "a", description: "Text" }],
    ["project_bucket", { project_id: "1", name: "a" }, { project_id: "1", name: "a", quota: 1 }],
    ["label", { name: "a", color: "aabbcc" }, { name: "b", color: "aabbcc" }],
  ])("%s passes the fault kit", { tags: ["slow"] }, async (type, create, update) => {
    const { url, config, objects } = await startDepot();
    const subject = {
      url,
      config: (url) => ({ ...config, url }),
      create,
      update,
      objects: () => [...objects],
    };
    expect((await testFaults(plugin, resource(type), subject, { sample: 40 })).trials.length).toBeGreaterThan(
      30,
    );
  });
});

it("puts a named object whole, and never over one that is there", async () => {
  const { one, provider, objects } = await start("project_bucket");
  const key = { project_id: "1", name: "a/b" };
  await one.apply({ ...key, quota: 5, labels: { a: "b" }, target: { host: "h" } });
  await one.apply({ ...key, labels: { a: "b" }, target: { queue: "q" } });
  expect([...objects.values()]).toEqual([{ labels: { a: "b" }, target: { queue: "q" } }]);
  await expect(provider.resource(resource("project_bucket")).apply(key)).rejects.toThrow(
    "depot_project_bucket.<name> 1,a/b",
  );
  await one.verifyImport({ id: "1,a/b" });
  await one.verifyDestroy();
});

it("waits for a job, takes the object's ID and not the job's, and reports a job that fails", async () => {
  const { one } = await start("cluster");
  expect((await one.apply({ name: "a" })).state.id).toBe("clusters-1");
  await one.verifyDestroy();
  await expect(one.apply({ name: "doomed" })).rejects.toThrow("The operation ended as failed: No room.");
});

it("learns from the service the lines of an overlay, with which the same life passes", async () => {
  const { config, objects } = await startDepot();
  const life = { path: "/labels/{id}", create: { name: "a", color: "#AABBCC" } };
  const changes = { name: "b", hint: "Text", kind: "bold" };
  const { message } = await testLife(
    plugin,
    { ...life, changes, resource: resource("label") },
    { config },
  ).catch((error) => error);
  const actions = load(message.slice(message.indexOf("  - target")));
  expect(actions[0].update["x-terrasmith"].fields).toEqual({
    color: { ignoring: { case: true, prefix: "#" } },
    hint: { unreadable: true },
    kind: { replace: true },
  });
  expect(objects.size).toBe(0);

  const corrected = newProject();
  onTestFinished(corrected.remove);
  await corrected.generate(depotSpec, overlayOf(...actions));
  const next = await corrected.load();
  const { steps } = await testLife(
    next.plugin,
    { ...life, changes: { name: "b", hint: "Text" }, resource: next.resource("label") },
    { config },
  );
  expect(steps).toEqual(["create", "update", "drift", "import", "destroy"]);
});
