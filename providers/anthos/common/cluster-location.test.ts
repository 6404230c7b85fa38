import { expect, test } from "vitest";
import { simulated } from "../test/fixtures/simulated.js";

test.for(["membership", "agent"])(
  "a cluster that goes silent between plan and apply fails the %s's update with that cause",
  async (kind) => {
    const sim = await simulated();
    const values = sim[`${kind}Values`];
    const resource = sim[kind]();
    if (kind === "agent") await sim.membership().apply(sim.membershipValues());
    const { state } = await resource.apply(values());
    const { path, write } = sim.laterKubeconfig();
    write();

    // The refresh asks first, and the plan second.
    sim.faults.inject({ kind: "cut-after", match: /namespaces\/kube-system$/, at: 3, lasting: true });
    const moved = values({ k8s_config_file: path });
    await expect(resource.apply(moved)).rejects.toThrow("could not read Namespace kube-system");
    sim.faults.lift();
    expect(await resource.apply(moved)).toEqual({
      action: "update",
      state: { ...state, k8s_config_file: path },
    });
  },
);
