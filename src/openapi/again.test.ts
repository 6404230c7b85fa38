// Correcting a provider with an overlay or by hand, and generating it again.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { harness } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import { readFiles, writeFiles } from "../bundle/files.js";
import { succeed } from "../cli/fixtures/run.js";
import { depotSpec, startDepot } from "./fixtures/depot.js";
import { marking, newProject, overlayOf } from "./fixtures/project.js";

async function generated(...actions) {
  const project = newProject();
  onTestFinished(project.remove);
  return { ...project, report: await project.generate(depotSpec, overlayOf(...actions)) };
}

it("writes the same bytes each time, and finds nothing to break", async () => {
  const [first, second] = [await generated(), await generated()];
  expect(await second.generate(depotSpec)).toBe(first.report);
  expect(await readFiles(join(second.dir, "src"))).toEqual(await readFiles(join(first.dir, "src")));
  expect(second.read("generated.json")).toBe(first.read("generated.json"));
});

it("chooses and renames types, and reports what that breaks", async () => {
  const project = await generated();
  const properties = "$.components.schemas.ProjectChange.properties";
  const report = await project.generate(
    depotSpec,
    overlayOf(
      { target: "$", update: { "x-terrasmith": { only: ["project", "tag"] } } },
      marking("/labels/{id}", { name: "tag" }),
      marking("/projects/{project_id}", {
        fields: { count: { name: "copies" }, branch: { replace: true, required: true } },
      }),
      { target: `${properties}.tier.enum[?@ == 'paid']`, remove: true },
      { target: `${properties}.settings`, update: { "x-terrasmith": { json: true } } },
    ),
  );
  expect(report).toMatch(/POST \/clusters +left out by the overlay/);
  for (const line of [
    "resource label was removed",
    "resource project.count_value was removed",
    "resource project.branch became required",
    "resource project.branch now forces replacement",
    "resource project.tier accepts fewer values",
    "resource project.settings was dynamic and is now json",
  ])
    expect(report).toContain(line);
  expect(report).not.toContain("resource label.name");
  expect(["label", "tag"].map((name) => existsSync(join(project.dir, `src/resources/${name}.ts`)))).toEqual([
    false,
    true,
  ]);
});

it("uses a handler that was written by hand, and leaves its file alone", async () => {
  const project = await generated();
  const custom = `import type { CreateContext } from "terrasmith";
    import type { JsonClient } from "terrasmith/http";
    import { find, object, type schema } from "../resources/project_bucket.js";
    export async function update({ plan, client }: CreateContext<typeof schema, JsonClient>) {
      await client.put("/projects/1/buckets/a", { ...object.write(plan), byHand: true });
      return find(client, plan);
    }`;
  await writeFiles(
    project.dir,
    new Map([
      ["src/custom/project_bucket.ts", custom],
      ["README.md", "Mine"],
    ]),
  );
  await project.generate(depotSpec);
  expect([project.read("src/custom/project_bucket.ts"), project.read("README.md")]).toEqual([custom, "Mine"]);
  expect(await succeed("node_modules/typescript/bin/tsc", ["-p", project.dir])).toBe("");

  const { config, bodies } = await startDepot();
  const { plugin, resource } = await project.load();
  const bucket = harness(plugin, { config }).resource(resource("project_bucket"));
  for (const quota of [1, 2]) await bucket.apply({ project_id: "1", name: "a", quota });
  expect(bodies).toEqual([{ quota: 1 }, { quota: 2, byHand: true }]);
});

it("refuses a change, and does not replace, where the update is one that it cannot write", async () => {
  const content = "$.paths['/projects/{project_id}'].patch.requestBody.content";
  const project = await generated(
    { target: `${content}['application/json']`, remove: true },
    { target: content, update: { "application/json-patch+json": { schema: { type: "array" } } } },
  );
  const { plugin, resource } = await project.load();
  const one = harness(plugin, { config: (await startDepot()).config }).resource(resource("project"));
  await one.apply({ name: "a" });
  await expect(one.apply({ name: "b" })).rejects.toThrow(
    "needs an operation that the provider does not call",
  );
  expect(one.state).toMatchObject({ id: 1n, name: "a" });
});

it("reads from the list where nothing reads one object", async () => {
  const { plugin, resource } = await (await generated(marking("/labels/{id}", { read: false }))).load();
  const label = harness(plugin, { config: (await startDepot()).config }).resource(resource("label"));
  await label.apply({ name: "a", color: "aabbcc" });
  await label.verifyImport();
  await label.verifyDestroy();
});

it.each([
  [
    { target: "$.paths['/nowhere']", update: {} },
    "#/actions/0: the target $.paths['/nowhere'] selects nothing",
  ],
  [
    marking("/labels/{id}", { rename: "a" }),
    'In /labels/{id}, x-terrasmith has "rename", which is none of name,',
  ],
  [
    marking("/labels/{id}", { fields: { colour: { skip: true } } }),
    'has "colour", which label does not have',
  ],
  [
    marking("/labels/{id}", { fields: { color: { replace: "yes" } } }),
    "fields.color.replace must be true or false",
  ],
  [marking("/labels/{id}", { create: "POST /nowhere" }), "neither an operationId nor a method and a path"],
  [marking("/labels/{id}", { name: "../a" }), "must be a name in snake case"],
  [marking("/labels", { name: "tag" }), "In /labels, x-terrasmith has no effect"],
])("refuses the action %j", async (action, message) => {
  await expect(generated(action)).rejects.toThrow(message);
});
