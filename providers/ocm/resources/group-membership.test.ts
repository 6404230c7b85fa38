import { expect, test } from "vitest";
import { existingCluster } from "../../shared/ocm/test/fixtures/service.js";
import { setup } from "../test/fixtures/setup.js";
import { groupMembership } from "./group-membership.js";

async function start() {
  const { ocm, h } = await setup();
  const { id, groups } = existingCluster(ocm);
  return {
    h,
    groups,
    membership: h.resource(groupMembership),
    base: { cluster: id, group: "dedicated-admins" },
  };
}

test.each(["ann@example.com", "Ann O'Neil #2?", "cn=ann,ou=people"])(
  "%s is added, imported and removed",
  async (user) => {
    const { h, groups, membership, base } = await start();
    const { state } = await membership.apply({ ...base, user });
    expect([...groups.get("dedicated-admins")]).toEqual([user]);
    for (const id of [`${base.cluster},dedicated-admins,${user}`, `${base.cluster},${user}`]) {
      const imported = h.resource(groupMembership);
      await imported.import(id);
      expect(imported.state).toEqual(state);
    }
    await membership.destroy();
    expect(groups.get("dedicated-admins").size).toBe(0);
  },
);

test("a new group or user replaces the membership", async () => {
  const { groups, membership, base } = await start();
  await membership.apply({ ...base, user: "ann" });
  await membership.apply({ ...base, user: "bob" });
  await membership.apply({ ...base, group: "cluster-admins", user: "bob" });
  expect([...groups.values()].map((members) => [...members])).toEqual([[], ["bob"]]);
});

test("an import without a group is refused unless the user is in exactly one", async () => {
  const { groups, membership, base } = await start();
  await expect(membership.import(`${base.cluster},ann`)).rejects.toThrow("in none of the cluster's groups");
  for (const members of groups.values()) members.add("ann");
  await expect(membership.import(`${base.cluster},ann`)).rejects.toThrow(
    "in dedicated-admins and cluster-admins",
  );
});

test.each(["", "..", "a/b", "kube:admin", "ann\n"])("the user %j is refused at plan", async (user) => {
  const { membership, base } = await start();
  await expect(membership.plan({ ...base, user })).rejects.toThrow("a name on one line");
});

test("a group that the cluster lacks is refused before the membership is destroyed", async () => {
  const { groups, membership, base } = await start();
  await membership.apply({ ...base, user: "ann" });
  await expect(membership.apply({ ...base, group: "cluster-admin", user: "ann" })).rejects.toThrow(
    "offers cluster-admins, dedicated-admins",
  );
  expect([...groups.get("dedicated-admins")]).toEqual(["ann"]);
});
