import { expect, test } from "vitest";
import { existingCluster, onlyCluster } from "../../shared/ocm/test/fixtures/service.js";
import { cluster } from "../resources/cluster.js";
import { osd, setup } from "./fixtures/setup.js";

async function withForeignProperty(properties) {
  const { ocm, h } = await setup();
  const resource = h.resource(cluster);
  await resource.apply({ ...osd, properties });
  const record = onlyCluster(ocm);
  record.body.properties = { ...properties, foreign: "x" };
  return { resource, record };
}

test("a property added elsewhere is shown, and plans no change", async () => {
  const { resource } = await withForeignProperty({ a: "1" });
  const { action, state } = await resource.apply({ ...osd, properties: { a: "1" } });
  expect([action, state.properties, state.all_properties]).toEqual([
    "none",
    { a: "1" },
    { a: "1", foreign: "x" },
  ]);
});

test("while none is configured, it is shown in properties too", async () => {
  const { resource } = await withForeignProperty(undefined);
  const { action, state } = await resource.apply(osd);
  expect([action, state.properties]).toEqual(["none", { foreign: "x" }]);
});

test.each([
  [
    { a: "1", b: "2" },
    { a: "3", c: "4" },
  ],
  [{ a: "1" }, {}],
  [{ a: "1" }, undefined],
  [{}, { a: "1" }],
  [undefined, { a: "1" }],
])("it survives a change from %j to %j", async (before, after) => {
  const { resource, record } = await withForeignProperty(before);
  expect((await resource.apply({ ...osd, properties: after })).action).toBe("update");
  expect(record.body.properties).toEqual({ ...after, foreign: "x" });
});

test("a configured property that is changed or removed elsewhere is put back", async () => {
  const { resource, record } = await withForeignProperty({ a: "1", b: "2" });
  record.body.properties = { a: "changed", foreign: "x" };
  await resource.apply({ ...osd, properties: { a: "1", b: "2" } });
  expect(record.body.properties).toEqual({ a: "1", b: "2", foreign: "x" });
});

test("after an import, properties that are not configured stay, with a warning", async () => {
  const { ocm, h } = await setup();
  const record = existingCluster(ocm, { properties: { a: "1", foreign: "x" } });
  const resource = h.resource(cluster);
  await resource.import(record.id);
  await resource.apply({ ...osd, properties: { a: "2" } });
  expect(record.body.properties).toEqual({ a: "2", foreign: "x" });
  expect(h.warnings.join()).toContain("stay on the cluster: foreign");
});

test("in the origin's state, the stored properties count as this resource's", async () => {
  const { ocm, h } = await setup();
  const record = existingCluster(ocm, { properties: { a: "1", b: "2", foreign: "x" } });
  const resource = h.resource(cluster);
  await resource.restore({ ...osd, id: record.id, properties: { a: "1", b: "2" } });
  expect((await resource.plan(osd)).action).toBe("none");
  await resource.apply({ ...osd, properties: { a: "1" } });
  expect(record.body.properties).toEqual({ a: "1", foreign: "x" });
});

test("but not if the configuration has none of them, since the origin also stored those of others", async () => {
  const { ocm, h } = await setup();
  const properties = { rosa_creator_arn: "arn" };
  const record = existingCluster(ocm, { properties });
  const resource = h.resource(cluster);
  await resource.restore({ ...osd, id: record.id, properties });
  await resource.apply({ ...osd, properties: { a: "1" } });
  expect(record.body.properties).toEqual({ ...properties, a: "1" });
  expect(h.warnings.join()).toContain("stay on the cluster: rosa_creator_arn");
});

test("a property that the service keeps as it was is an error, and its real value is saved", async () => {
  const { h } = await setup({ fixedProperties: ["rosa_creator_arn"] });
  const resource = h.resource(cluster);
  await resource.apply({ ...osd, properties: { rosa_creator_arn: "ann" } });
  await expect(resource.apply({ ...osd, properties: { rosa_creator_arn: "bob", a: "1" } })).rejects.toThrow(
    /another value for properties.*rosa_creator_arn/,
  );
  expect(resource.state.properties).toEqual({ rosa_creator_arn: "ann", a: "1" });

  await resource.apply({ ...osd, properties: { a: "1" } });
  expect(h.warnings).toEqual([expect.stringMatching(/did not remove.*rosa_creator_arn/)]);
});
