import { testStoredStates } from "../../../test/support/stored-states.js";
import { simulate } from "../simulator/index.js";
import { entry } from "./fixtures/harness.js";

testStoredStates({
  folder: new URL("fixtures/states/", import.meta.url),
  providers: { enos: entry, "hashicorp-forge/enos": entry },
  async start() {
    const simulation = await simulate();
    return { ...simulation, placeholders: { host: simulation.variables.ssh_host } };
  },
});
