// What nodes that do not answer add to a plan, and how much memory the provider needs for many.
import { readFile } from "node:fs/promises";
import { simulate } from "../providers/talos/simulator/index.js";
import { workspace } from "../src/testing/driver/index.js";
import { installPrograms } from "../test/support/install-programs.js";
import { watchMemory } from "./memory.js";
import { median, run, seconds } from "./timing.js";

const nodes = 100;
const rounds = 5;

export async function benchTalos(): Promise<string[]> {
  const { terraform: cli } = installPrograms(["terraform"]);
  const { blank, variables, close } = await simulate({ nodes });
  const providers = { talos: new URL("../providers/talos/index.ts", import.meta.url) };
  const tf = await workspace({
    cli,
    providers,
    variables,
    env: { TF_LOG_PROVIDER: undefined, NODE_EXTRA_CA_CERTS: undefined },
  });
  try {
    await tf.apply(await readFile(new URL("../examples/talos/upgrades/main.tf", import.meta.url), "utf8"));
    const memory = watchMemory(tf.dir);
    Object.assign(tf.env, memory.env);

    const plan = (withSilent: boolean): Promise<number> => {
      for (const [index, { condition }] of blank.machines.entries())
        condition.isSilent = withSilent && index % 10 === 9;
      return seconds(() => run(tf, "plan"));
    };
    const pairs: { all: number; some: number }[] = [];
    for (let round = 0; round < rounds; round++)
      pairs.push({ all: await plan(false), some: await plan(true) });
    const extra = pairs.map(({ all, some }) => some - all);
    return [
      `talos_machine, plan of ${nodes} nodes: 10 that hang add ${median(extra).toFixed(1)} s (${Math.max(...extra).toFixed(1)} at most) ` +
        `to ${median(pairs.map(({ all }) => all)).toFixed(1)} s, ${median(pairs.map(({ all, some }) => some / all)).toFixed(2)}×; ` +
        `peak memory of the provider ${memory.take()} MB`,
    ];
  } finally {
    await tf.close();
    await close();
  }
}
