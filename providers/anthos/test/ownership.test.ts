// Two addresses for one object, when the old one's destroy comes in another run or under another provider block.
import { describe, expect, test } from "vitest";
import { describeEachCli } from "../../../test/support/tools.js";
import { agentHcl, membershipHcl } from "./fixtures/configurations.js";
import { simulated } from "./fixtures/simulated.js";

describe.each(["membership", "agent"])("the %s", (kind) => {
  async function start() {
    const all = await simulated();
    const { hub, here, inHub, contents } = all;
    if (kind === "agent") hub.state.register("demo-project", "prod", here.store.uid);
    const values = all[`${kind}Values`]();
    const old = all[kind]();
    await old.apply(values);
    const objects = () => [...contents(), ...(kind === "membership" && inHub() ? ["in the Hub"] : [])].sort();

    /** Makes the state, and the object unless `keepMark`, what release 0.1.0 would have left. */
    async function asOfFirstRelease({ keepMark = false } = {}) {
      await old.restore({ ...old.state, owner_mark: undefined });
      if (keepMark) return;
      delete inHub().labels;
      delete here.store.objects.get("namespaces//gke-connect")?.metadata.annotations[
        "terraform-provider-anthos/owner"
      ];
    }
    return { ...all, values, old, renamed: all[kind](), objects, whole: objects(), asOfFirstRelease };
  }

  test.each(["this release", "0.1.0"])(
    "outlives a later destroy of its old address, made by %s",
    async (release) => {
      const { h, values, old, renamed, objects, whole, asOfFirstRelease } = await start();
      if (release === "0.1.0") await asOfFirstRelease();
      await renamed.apply(values);
      await old.destroy();
      expect(objects()).toEqual(whole);
      expect(h.warnings.join()).toContain("was kept, because another resource has taken it over");
      await renamed.destroy();
      expect(objects()).toEqual([]);
    },
  );

  test.each([false, true])(
    "is destroyed from a state without a mark (object marked: %s)",
    async (keepMark) => {
      const { values, old, objects, asOfFirstRelease } = await start();
      await asOfFirstRelease({ keepMark });
      expect((await old.plan(values)).action).toBe("none");
      await old.destroy();
      expect(objects()).toEqual([]);
    },
  );

  test("is taken back when the rename is undone", async () => {
    const { values, old, renamed, objects, whole } = await start();
    await renamed.apply(values);
    expect((await old.refresh()).status).toBe("another resource has taken it over");
    expect((await old.apply(values)).action).toBe("update");
    await renamed.destroy();
    expect(objects()).toEqual(whole);
    await old.destroy();
    expect(objects()).toEqual([]);
  });

  test("is destroyed by an import, whoever marked it", async () => {
    const all = await start();
    await all.renamed.apply(all.values);
    const imported = all[kind]();
    await imported.import("demo-project/prod");
    await imported.apply(all.values);
    expect((await imported.refresh()).owner_mark).toBe(all.renamed.state.owner_mark);
    await imported.destroy();
    expect(all.objects()).toEqual([]);
  });

  test("ends whole when another provider block creates it just as it is being destroyed", async () => {
    const { provider, faults, values, old, objects, whole } = await start();
    const renamed = provider()[kind]();
    // The reply to the destroy's first write waits for the whole of the create.
    let creating: Promise<unknown> | undefined;
    faults.inject({
      kind: "none",
      match: /^(PATCH|DELETE)/,
      onHit: () => (creating ??= renamed.apply(values)),
    });
    await old.destroy();
    await creating;
    expect(objects()).toEqual(whole);
  });

  test("is destroyed while tainted", async () => {
    const { faults, values, old, renamed, objects } = await start();
    await old.destroy();
    faults.inject({
      kind: "expired",
      match: /^PATCH .*(deployments|customresourcedefinitions)/,
      lasting: true,
    });
    await expect(renamed.apply(values)).rejects.toThrow("tainted");
    faults.lift();
    expect(objects()).not.toEqual([]);
    await renamed.destroy();
    expect(objects()).toEqual([]);
  });
});

test("a membership is adopted without the right to label it, and keeps its other labels with it", async () => {
  const { h, hub, here, membership, membershipValues, inHub } = await simulated();
  hub.state.register("demo-project", "prod", here.store.uid).labels = { team: "platform" };
  hub.state.deniedMethods.add("PATCH");
  await membership().apply(membershipValues());
  expect(h.warnings.join()).toContain("needs the permission gkehub.memberships.update");

  hub.state.deniedMethods.clear();
  const { state } = await membership().apply(membershipValues());
  expect(inHub().labels).toEqual({ team: "platform", "terraform-owner": state.owner_mark });
});

describeEachCli("a change of address", (cli) => {
  const slow = { tags: ["slow"] };

  test("loses nothing when -target leaves the destroys to the next run", slow, async () => {
    const { workspace, location, contents, inHub } = await simulated();
    const tf = await workspace(cli);
    const hcl = membershipHcl(location) + agentHcl(location, "depends_on = [anthos_cluster_membership.test]");
    await tf.apply(hcl);
    const before = [contents(), inHub().uniqueId];

    await tf.write(hcl.replace(/(" "|membership\.)test/g, "$1renamed"));
    const targeted = await tf.run(["apply", "-auto-approve", "-target=anthos_gke_connect_agent.renamed"]);
    expect(targeted.stdout).toContain("2 added, 0 changed, 0 destroyed");
    expect(Object.values(await tf.apply())).toEqual(["delete", "delete"]);
    expect([contents(), inHub().uniqueId]).toEqual(before);
    await tf.destroy();
    expect([contents(), inHub()]).toEqual([[], undefined]);
  });

  test("leaves no agent behind when the new one is in another cluster or namespace", slow, async () => {
    const { workspace, hub, here, there, location, elsewhere, contents } = await simulated();
    const tf = await workspace(cli);
    const hcl = (more) => agentHcl({ ...location, ...more }, "lifecycle { create_before_destroy = true }");
    hub.state.register("demo-project", "prod", here.store.uid);
    await tf.apply(hcl({}));
    const installed = contents().sort();

    hub.state.register("demo-project", "prod", there.store.uid);
    await tf.write(hcl(elsewhere));
    expect((await tf.run(["apply", "-auto-approve", "-replace=anthos_gke_connect_agent.test"])).code).toBe(0);
    expect([contents(here), contents(there).sort()]).toEqual([[], installed]);

    await tf.apply(hcl({ ...elsewhere, namespace: "moved" }));
    const moved = installed.map((key) => key.replace(/\/gke-connect(\/|$)/, "/moved$1"));
    expect(contents(there).sort()).toEqual(moved.sort());
  });
});
