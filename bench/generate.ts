// Generating a provider from a description of 1,000 operations, and starting it.
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { dump } from "js-yaml";
import { compare } from "./pairs.js";
import type { Stage } from "./stage.js";
import { starter } from "./start.js";

const root = fileURLToPath(new URL("..", import.meta.url));

/** Each kind has five operations and twelve described properties, and gives a resource and two data sources. */
function descriptionOf(kinds: number): object {
  const paths: Record<string, object> = {};
  const schemas: Record<string, object> = {};
  for (let kind = 0; kind < kinds; kind++) {
    const types = ["string", "integer", "boolean"];
    const fields = Array.from({ length: 10 }, (_item, at) => [
      `field${at}Value`,
      { type: types[at % 3], description: `Setting ${at} of a thing of kind ${kind}.` },
    ]);
    const properties = {
      id: { type: "string", readOnly: true },
      name: { type: "string" },
      ...Object.fromEntries(fields),
    };
    schemas[`Kind${kind}`] = { required: ["name"], properties };
    const one = { $ref: `#/components/schemas/Kind${kind}` };
    const json = (schema: object): object => ({ content: { "application/json": { schema } } });
    const get = { responses: { 200: json(one) } };
    const write = { ...get, requestBody: json(one) };
    paths[`/kind${kind}-things`] = {
      get: { responses: { 200: json({ type: "array", items: one }) } },
      post: write,
    };
    paths[`/kind${kind}-things/{id}`] = { get, patch: write, delete: { responses: { 204: {} } } };
  }
  return { openapi: "3.0.3", paths, components: { schemas } };
}

/** Gives the project's entry, and what generating it took. */
function generate(stage: Stage, name: string, kinds: number): { entry: URL; cost: string } {
  const [spec, out] = [join(stage.root, `${name}.yaml`), join(stage.root, name)];
  writeFileSync(spec, dump(descriptionOf(kinds), { noRefs: true }));
  const meter = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';
  const args = [
    "--import",
    meter,
    join(root, "dist/cli/main.js"),
    "generate",
    spec,
    "--name",
    name,
    "--out",
    out,
  ];
  const start = performance.now();
  const kibibytes = Number(
    execFileSync(process.execPath, args, { encoding: "utf8" }).trim().split("\n").at(-1),
  );
  const cost = `${((performance.now() - start) / 1000).toFixed(1)} s and ${Math.round(kibibytes / 1024)} MiB`;
  mkdirSync(join(out, "node_modules"));
  symlinkSync(root, join(out, "node_modules/terrasmith"));
  return { entry: pathToFileURL(join(out, "src/index.ts")), cost };
}

export async function* benchGenerate(stage: Stage): AsyncGenerator<string> {
  const [large, small] = [generate(stage, "large", 200), generate(stage, "small", 1)];
  yield `generate, 1,000 operations: ${large.cost}; 5 operations: ${small.cost}`;
  const start = starter(stage);
  const [many, one] = [await stage.install("large", large.entry), await stage.install("small", small.entry)];
  yield `start of 200 generated resources, against one: ${await compare(41, start(many), start(one))}`;
}
