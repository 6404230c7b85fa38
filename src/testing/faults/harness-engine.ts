import { AssertionError } from "node:assert";
import { bugNotice } from "../../lifecycle/runtime/diagnostics.js";
import { Instance } from "../harness/instance.js";
import { Runner, violation } from "../harness/run.js";
import { configurationOf, type Engine, type Scene } from "./scene.js";
import type { Step } from "./subject.js";

/** A new instance of the scene's resource, in a harness of its own. */
export function newInstance({ plugin, resource, config, env }: Scene): Instance {
  return new Instance(new Runner(plugin, config, env), resource);
}

/** Takes the resource through its steps in this process. */
export function harnessEngine(scene: Scene): Engine {
  const instance = newInstance(scene);

  const converge = (step: Step): Promise<string> =>
    step === "delete"
      ? instance.destroy().then(() => "delete")
      : instance.apply(configurationOf(scene.subject, step));

  return {
    converge,
    async attempt(step) {
      try {
        const action = await converge(step);
        if (step === "update" && action !== "update" && action !== "none") {
          violation(`The update became a ${action}, which costs the object.`);
        }
        return undefined;
      } catch (error) {
        if (error instanceof AssertionError || `${error}`.includes(bugNotice)) throw error;
        return `${error}`;
      }
    },
    import: (id) => instance.import(id),
    stored: async () => (instance.stored.state === null ? undefined : instance.stored),
    stop: async () => instance.runner.interrupt(),
    close: () => instance.runner.close(),
  };
}
