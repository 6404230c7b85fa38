import assert, { AssertionError } from "node:assert";
import { harness } from "terrasmith/testing";
import type { Step } from "./scenario.js";
import type { StartEngine } from "./trial.js";

export const harnessEngine: StartEngine = async ({ plugin, resource }, world) => {
  const h = harness(plugin, { config: world.provider, env: world.env });
  const instance = h.resource(resource);

  async function converge(step: Step): Promise<string> {
    if (step === "delete") return instance.destroy().then(() => "delete");
    return (await instance.apply((step === "update" && world.update) || world.create)).action;
  }

  return {
    converge,
    async attempt(step) {
      try {
        const action = await converge(step);
        if (step === "update") assert.match(action, /^(none|update)$/, "A fault must not cost the object");
        return undefined;
      } catch (error) {
        if (error instanceof AssertionError || /bug in the provider/.test(`${error}`)) throw error;
        return `${error}`;
      }
    },
    import: async (id) => void (await instance.import(id)),
    inState: async () => instance.state !== undefined,
    interrupt: async () => h.interrupt(),
    kill: () => Promise.reject(new Error("Only a real process can be killed.")),
    close: async () => {},
  };
};
