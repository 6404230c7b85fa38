// A kubeconfig that the plan cannot read yet, because the same apply builds the cluster.
import { Unknown } from "terrasmith";
import { expect, test } from "vitest";
import { describeEachCli } from "../../../test/support/tools.js";
import { agent, agentHcl, membership, membershipHcl } from "./fixtures/configurations.js";
import { simulated } from "./fixtures/simulated.js";

async function start() {
  const all = await simulated();
  const resource = all.membership();
  await resource.apply(all.membershipValues());
  const apply = (more) =>
    resource.apply(all.membershipValues(more), {
      atPlan: all.membershipValues({ k8s_config_file: Unknown, k8s_context: Unknown }),
    });
  return { ...all, resource, apply };
}

test("that proves to be a rebuilt cluster takes over the membership, as the plan warned", async () => {
  const { h, apply, elsewhere, here, there, contents, inHub } = await start();
  expect(await apply(elsewhere)).toMatchObject({ action: "update", state: { id: there.store.uid } });
  expect(h.warnings[0]).toContain(`If it proves to be another than ${here.store.uid}, applying unregisters`);
  expect([inHub().externalId, contents(here).length, contents(there).length]).toEqual([
    there.store.uid,
    0,
    2,
  ]);
});

test("does so when the old cluster is gone", async () => {
  const { h, apply, elsewhere, here, there, inHub } = await start();
  await here.close();
  await apply(elsewhere);
  expect(inHub().externalId).toBe(there.store.uid);
  expect(h.warnings.join()).toContain(`If the cluster ${here.store.uid} still exists`);
});

test("that proves to be the same cluster keeps its registration", async () => {
  const { apply, laterKubeconfig, inHub } = await start();
  const { uniqueId } = inHub();
  const { path, write } = laterKubeconfig();
  write();
  await apply({ k8s_config_file: path });
  expect(inHub().uniqueId).toBe(uniqueId);
});

test("that proves to have an owner changes nothing", async () => {
  const { apply, membership, membershipValues, elsewhere, here, inHub } = await start();
  await membership().apply(membershipValues({ ...elsewhere, cluster_name: "theirs" }));
  await expect(apply(elsewhere)).rejects.toThrow(/belongs to \S+theirs/);
  expect(inHub().externalId).toBe(here.store.uid);
});

describeEachCli("a rebuilt cluster", (cli) => {
  test.for(["unknown", "not yet written"])(
    "is registered in one apply when its kubeconfig is %s",
    { tags: ["slow"] },
    async (how) => {
      const { workspace, location, elsewhere, laterKubeconfig, here, there, contents, inHub } =
        await simulated();
      const tf = await workspace(cli);
      const later = laterKubeconfig();
      const hcl = (k8s_context, path) => {
        const file = `k8s_config_file = ${how === "unknown" ? "terraform_data.cluster.output" : `"${path}"`}`;
        return `resource "terraform_data" "cluster" { input = "${path}" }
        ${membershipHcl({ k8s_context }, file)}${agentHcl({ k8s_context }, `${file}\ndepends_on = [${membership}]`)}`;
      };
      await tf.apply(hcl(location.k8s_context, location.k8s_config_file));
      const installed = contents(here);

      await tf.write(hcl(elsewhere.k8s_context, later.path));
      expect((await tf.run(["plan", "-out=saved.tfplan"])).code).toBe(0);
      later.write();
      expect(await tf.run(["apply", "saved.tfplan"])).toMatchObject({ code: 0, stderr: "" });
      expect([inHub().externalId, contents(here), contents(there)]).toEqual([there.store.uid, [], installed]);
      expect(await tf.state(agent)).toMatchObject({ cluster_uid: there.store.uid });
      expect(await tf.plan()).toEqual({});
    },
  );
});
