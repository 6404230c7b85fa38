// Runs every benchmark, or those named: npm run bench -- one start
import { cpus } from "node:os";
import { benchMany, benchMemory, benchOne } from "./commands.js";
import { benchEnos } from "./enos.js";
import { benchFirstRequest } from "./first-request/index.js";
import { benchGenerate } from "./generate.js";
import { benchScaling } from "./scaling.js";
import { Stage } from "./stage.js";
import { benchStart } from "./start.js";
import { benchTalos } from "./talos.js";

const stage = await Stage.open();
const nullLauncher = await stage.install("null", new URL("null-provider.ts", import.meta.url));

const benchmarks: Record<string, () => AsyncIterable<string> | Promise<string[]>> = {
  one: () => benchOne(stage),
  many: () => benchMany(stage),
  start: () => benchStart(stage, nullLauncher),
  request: () => benchFirstRequest(stage),
  scaling: benchScaling,
  memory: () => benchMemory(stage),
  enos: benchEnos,
  talos: benchTalos,
  generate: () => benchGenerate(stage),
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks);
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}. Median ratio (quartiles).`);
for (const name of chosen) {
  const benchmark = benchmarks[name];
  if (!benchmark) {
    throw new Error(`There is no benchmark "${name}". Choose from: ${Object.keys(benchmarks).join(", ")}.`);
  }
  for await (const line of await benchmark()) console.log(line);
}
