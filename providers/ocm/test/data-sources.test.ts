import { expect, test } from "vitest";
import { existingCluster, scripted } from "../../shared/ocm/test/fixtures/service.js";
import { cloudProviders, groups, machineTypes, versions } from "../data-sources/catalog.js";
import { connect, setup } from "./fixtures/setup.js";

test.each([1, 2, 100])("each is complete when pages are capped at %i", async (pageCap) => {
  const { ocm, h } = await setup({ pageCap });
  const results = [
    await h.read(cloudProviders, {}),
    await h.read(versions, {}),
    await h.read(machineTypes, {}),
    await h.read(groups, { cluster: existingCluster(ocm).id }),
  ];
  expect(results.map(({ items }) => [items.length, items[0]])).toEqual([
    [3, { id: "aws", name: "aws", display_name: "AWS" }],
    [
      10,
      {
        id: "openshift-v4.15.2",
        name: "4.15.2",
        available_channels: expect.arrayContaining(["stable-4.15"]),
      },
    ],
    [
      7,
      { id: "m5.xlarge", name: "m5.xlarge - General purpose", cloud_provider: "aws", cpu: 4, ram: 2 ** 34 },
    ],
    [2, { id: "dedicated-admins", name: "dedicated-admins" }],
  ]);
});

test.each([
  ["display_name like 'A%'", ["azure", "aws"], undefined],
  ["id = 'gcp'", ["gcp"], "gcp"],
  ["id = 'a&b+c#'", [], undefined],
])("the search %j passes unchanged, and item is set for one result", async (search, ids, item) => {
  const { ocm, h } = await setup();
  const result = await h.read(cloudProviders, { search, order: "id desc" });
  expect([result.items.map(({ id }) => id), result.item?.id]).toEqual([ids, item]);
  expect(Object.fromEntries(ocm.requests[0].query)).toEqual({ search, order: "id desc", size: "100" });
});

test("a search replaces the default filter of versions", async () => {
  const { ocm, h } = await setup({ pageCap: 100 });
  await h.read(versions, {});
  expect((await h.read(versions, { search: "id = 'openshift-v4.14.8'" })).item.name).toBe("4.14.8");
  expect(ocm.requests[0].query.get("search")).toBe("enabled = 't'");
});

test("a bad search and a missing cluster give the service's reason", async () => {
  const { h } = await setup();
  await expect(h.read(versions, { search: "id ==" })).rejects.toThrow("Failed to parse search query");
  await expect(h.read(groups, { cluster: "123" })).rejects.toThrow("Cluster '123' not found");
});

test("memory is given in bytes whatever its unit, and an unknown unit is an error", async () => {
  const page = (...units) => ({
    total: units.length,
    items: units.map((unit) => ({ id: unit, memory: { value: 2, unit } })),
  });
  const h = connect(await scripted(page("B", "kb", "GiB", "TB", "PiB"), page("bits")));
  expect((await h.read(machineTypes, {})).items.map(({ ram }) => ram)).toEqual([
    2,
    2e3,
    2 ** 31,
    2e12,
    2 ** 51,
  ]);
  await expect(h.read(machineTypes, {})).rejects.toThrow('unknown unit, "bits"');
});
