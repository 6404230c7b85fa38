import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { type RunningCommand, workspace } from "terrasmith/testing";
import { expect } from "vitest";
import type { Step } from "./scenario.js";
import type { StartEngine } from "./trial.js";

/** Terraform reads each string of a JSON configuration as a template. */
export function literal(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/([$%])\{/g, "$1$1{") : value;
}

export function cliEngine(cli: string): StartEngine {
  return async ({ type, entry }, world) => {
    const name = type.slice(0, type.indexOf("_"));
    const address = `${type}.it`;
    const tf = await workspace({ cli, providers: { [name]: entry }, env: world.env });
    let running: RunningCommand | undefined;

    function configure(step: Step): Promise<void> {
      const resource = { [type]: { it: (step === "update" && world.update) || world.create } };
      const configuration = { provider: { [name]: world.provider ?? {} }, resource };
      return writeFile(join(tf.dir, "main.tf.json"), JSON.stringify(configuration, literal));
    }

    return {
      async attempt(step) {
        await configure(step);
        running = await tf.start([step === "delete" ? "destroy" : "apply", "-auto-approve", "-no-color"]);
        const { code, stdout, stderr } = await running.result;
        expect(stderr).not.toMatch(/inconsistent|invalid (plan|result)|bug in the provider/i);
        return code === 0 ? undefined : stderr || stdout;
      },
      async converge(step) {
        await configure(step);
        return (await (step === "delete" ? tf.destroy() : tf.apply()))[address] ?? "none";
      },
      import: (id) => tf.import(address, id),
      async inState() {
        const text = await readFile(join(tf.dir, "terraform.tfstate"), "utf8");
        return JSON.parse(text).resources.some(
          ({ instances }: { instances: unknown[] }) => instances.length > 0,
        );
      },
      async interrupt() {
        running?.interrupt();
        // The reply is held back while the CLI passes the interrupt on. Either may arrive first.
        await pause(300);
      },
      kill: async () => running?.killProviders(),
      close: () => tf.close(),
    };
  };
}
