// Two addresses for one name, when the old one's destroy comes in another run or is of the other type.
import { describe, expect, test } from "vitest";
import { describeSlowWith } from "../../../test/support/tools.js";
import { application } from "../resources/application.js";
import { containerRegistry } from "../resources/container-registry.js";
import { ecsRuntime } from "../resources/ecs-runtime.js";
import { k8sRuntime } from "../resources/k8s-runtime.js";
import { releaseChannel } from "../resources/release-channel.js";
import { block, ecs, inProcess, underCli } from "./fixtures/service.js";

describe.each([
  ["an ECS runtime", ecsRuntime, ecs],
  ["a Kubernetes runtime", k8sRuntime, { name: "main" }],
])("%s", (_title, type, values) => {
  /** The old address's runtime is gone, as after an interrupted destroy, and a new address has made another. */
  async function madeAnew({ hasLinkedId = true } = {}) {
    const { sim, h } = await inProcess();
    const [old, renamed] = [h.resource(type), h.resource(type)];
    await old.apply(values);
    if (!hasLinkedId) await old.restore({ ...old.state, linked_id: undefined });
    sim.runtimes.clear();
    await renamed.apply(values);
    return { sim, h, old, renamed };
  }

  test.each([true, false])(
    "outlives a later destroy of its old address (linked_id: %s)",
    async (hasLinkedId) => {
      const { sim, h, old, renamed } = await madeAnew({ hasLinkedId });
      await old.destroy();
      expect(sim.runtimes.get("main").id).toBe(renamed.state.id);
      expect(h.warnings.join()).toContain("is not the one that this resource linked");
    },
  );

  test("that was made anew is taken over by an apply, and then destroyed", async () => {
    const { sim, old } = await madeAnew();
    expect((await old.apply(values)).action).toBe("update");
    await old.destroy();
    expect(sim.runtimes.size).toBe(0);
  });

  test("is destroyed from a state without linked_id", async () => {
    const { sim, renamed } = await madeAnew();
    await renamed.restore({ ...renamed.state, linked_id: undefined });
    expect((await renamed.plan(values)).action).toBe("none");
    await renamed.destroy();
    expect(sim.runtimes.size).toBe(0);
  });
});

test.each([
  ["an application", application, {}, (sim) => sim.applications.stored],
  [
    "a registry",
    containerRegistry,
    { url: "https://images.invalid", public: true },
    (sim) => sim.registries.stored,
  ],
  [
    "a release channel",
    releaseChannel,
    { application: "shop", runtimes: [] },
    (sim) => sim.applications.stored.get("shop").channels,
  ],
])("%s outlives a later destroy of its old address", async (_title, type, more, storedIn) => {
  const { sim, h } = await inProcess();
  sim.addApplication("shop");
  const [old, renamed] = [h.resource(type), h.resource(type)];
  await old.apply({ name: "main", ...more });
  storedIn(sim).delete("main");
  await renamed.apply({ name: "main", ...more });
  await old.destroy();
  expect(storedIn(sim).get("main").id).toBe(renamed.state.id);
});

describeSlowWith(["terraform"], "a name", (cli) => {
  test("passes from an ECS runtime to a Kubernetes one", async () => {
    const { sim, tf } = await underCli(cli);
    await tf.apply(block('resource "prodvana_ecs_runtime" "it"', ecs));
    // Terraform may ask for the destroy only after the create was refused, which one more apply mends.
    await tf.apply(block('resource "prodvana_k8s_runtime" "it"', { name: "main" })).catch((error) => {
      expect(error.message).toContain("of type ECS. Choose another name.");
      return tf.apply();
    });
    expect(sim.runtimes.get("main").auth.k8s).toBeDefined();
  });
});
