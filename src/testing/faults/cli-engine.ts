import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { typeOf } from "../../schema/attribute.js";
import { fromJson, parseExactJson } from "../../values/json.js";
import type { RunningCommand } from "../driver/command.js";
import { readIfPresent } from "../driver/working-folder.js";
import { workspace } from "../driver/workspace.js";
import { violation } from "../harness/run.js";
import { configurationOf, type Engine, type Scene } from "./scene.js";
import type { FaultOptions, Step } from "./subject.js";

interface StateFile {
  resources: { instances: { attributes: unknown; private?: string }[] }[];
}

/** Writes the blocks of the scene's resource, by name, and its provider block, as a folder's configuration. */
export function writeConfiguration(
  dir: string,
  scene: Scene,
  blocks: Record<string, unknown>,
): Promise<void> {
  const { plugin, resource, config = {} } = scene;
  // Terraform reads each string of a JSON configuration as a template, and converts a string to a number.
  const literal = (_key: string, value: unknown): unknown =>
    typeof value === "string" || typeof value === "bigint" ? `${value}`.replace(/([$%])\{/g, "$1$1{") : value;
  const configuration = { provider: { [plugin.name]: config }, resource: { [resource.name]: blocks } };
  return writeFile(join(dir, "main.tf.json"), JSON.stringify(configuration, literal));
}

/** Takes the resource through its steps under a real CLI. */
export async function cliEngine(scene: Scene, cli: NonNullable<FaultOptions["cli"]>): Promise<Engine> {
  const { plugin, resource, subject, env } = scene;
  const address = `${resource.name}.it`;
  const tf = await workspace({ cli: cli.command, providers: { [plugin.name]: cli.entry }, env });
  let running: RunningCommand | undefined;
  // A destroy finds the configuration as it was last applied. The first one may ask for a downgrade by now.
  async function configure(step: Step): Promise<void> {
    if (step !== "delete") await writeConfiguration(tf.dir, scene, { it: configurationOf(subject, step) });
  }

  return {
    async attempt(step) {
      await configure(step);
      running = await tf.start([step === "delete" ? "destroy" : "apply", "-auto-approve", "-no-color"]);
      const { code, stdout, stderr } = await running.result;
      if (/inconsistent|invalid (plan|result)|bug in the provider/i.test(stderr)) violation(stderr);
      return code === 0 ? undefined : stderr || stdout;
    },
    async converge(step) {
      await configure(step);
      return (await (step === "delete" ? tf.destroy() : tf.apply()))[address] ?? "none";
    },
    import: (id) => tf.import(address, id),
    async stored() {
      const text = readIfPresent(join(tf.dir, "terraform.tfstate"));
      const stored = text ? (parseExactJson(text) as StateFile).resources[0]?.instances[0] : undefined;
      const state = fromJson(stored?.attributes, typeOf(resource.root));
      return stored && { state, private: Buffer.from(stored.private ?? "", "base64") };
    },
    async stop(how) {
      if (how === "kill") return running?.killProviders();
      running?.interrupt();
      // The reply is held back while the CLI passes the interrupt on. Either may arrive first.
      return pause(300);
    },
    close: () => tf.close(),
  };
}
