import { testStoredStates } from "../../../test/support/stored-states.js";
import { entry, role, service } from "./fixtures/service.js";

testStoredStates({
  folder: new URL("fixtures/states/", import.meta.url),
  providers: { prodvana: entry, "prodvana/prodvana": entry },
  async start({ recording }) {
    const sim = await service();
    if (!recording) {
      sim.addEcs("ecs", { assumeRoleArn: role });
      sim.addK8s("k8s", { team: "platform", env: "staging" });
    }
    return sim;
  },
});
