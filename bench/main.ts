// Runs every benchmark, or those named: npm run bench -- one origins --origin talos=PATH
import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { benchMany, benchMemory, benchOne } from "./commands.js";
import { benchEnos } from "./enos.js";
import { benchBundle } from "./enos-bundle.js";
import { benchFirstRequest } from "./first-request/index.js";
import { benchGenerate } from "./generate.js";
import { benchLoading } from "./loading.js";
import { benchOrigins, measured } from "./origins/index.js";
import { benchScaling } from "./scaling.js";
import { Stage } from "./stage.js";
import { benchStart } from "./start.js";
import { benchTalos } from "./talos.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { origin: { type: "string", multiple: true, default: [] } },
});
const origins = new Map(
  values.origin.map((text) => {
    const [, name = "", given = ""] = /^(\w+)=(.+)$/.exec(text) ?? [];
    if (!measured.has(name)) {
      throw new Error(
        `--origin takes NAME=PATH, where NAME is one of ${[...measured].join(", ")}; not "${text}".`,
      );
    }
    // npm runs a script in the project's root, wherever it was called.
    const path = resolve(process.env.INIT_CWD ?? ".", given);
    if (!existsSync(path)) throw new Error(`--origin ${name}: there is no file ${path}.`);
    return [name, path];
  }),
);

const stage = await Stage.open();
const nullLauncher = await stage.install("null", new URL("null-provider.ts", import.meta.url));

const benchmarks: Record<string, () => AsyncIterable<string> | Promise<string[]>> = {
  origins: () => benchOrigins(stage, origins),
  one: () => benchOne(stage),
  many: () => benchMany(stage),
  loading: () => benchLoading(stage),
  start: () => benchStart(stage, nullLauncher),
  request: () => benchFirstRequest(stage),
  scaling: benchScaling,
  memory: () => benchMemory(stage),
  enos: benchEnos,
  bundle: benchBundle,
  talos: benchTalos,
  generate: () => benchGenerate(stage),
};

const chosen = positionals.length > 0 ? positionals : Object.keys(benchmarks);
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}. Median ratio (quartiles).`);
for (const name of chosen) {
  const benchmark = benchmarks[name];
  if (!benchmark) {
    throw new Error(`There is no benchmark "${name}". Choose from: ${Object.keys(benchmarks).join(", ")}.`);
  }
  for await (const line of await benchmark()) console.log(line);
}
