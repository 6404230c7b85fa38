// From an OpenAPI description to the files of a provider.
import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Files, writeFiles } from "../bundle/files.js";
import { customExports } from "./custom.js";
import { modelOf } from "./find/index.js";
import type { Model, Remark } from "./model.js";
import { loadDescription } from "./read/load.js";
import { listAt, objectAt, parseDocument } from "./read/parse.js";
import { breakingChanges, type Promises, promisesOf } from "./record.js";
import { reportOf } from "./report.js";
import { dataSourceFile } from "./write/data-source.js";
import { exampleOf, mainExample } from "./write/examples.js";
import { indexFile, providerFile } from "./write/provider.js";
import { readme } from "./write/readme.js";
import { replaceable, resourceFile } from "./write/resource.js";
import { testFile } from "./write/tests.js";

/** The file that says what the last generation wrote and promised. */
export const recordName = "generated.json";

/** What `generate` is told. */
export interface Generation {
  /** The path or URL of the description. */
  readonly spec: string;
  readonly overlay?: string | undefined;
  readonly name: string;
  readonly out: string;
  /** Gives the files that every project has. It is called for a new one only, once all else has been worked out. */
  readonly scaffold?: () => Promise<Files>;
}

function generatedFiles(
  name: string,
  model: Model,
  custom: ReadonlyMap<string, string[]>,
): Map<string, string> {
  const { resources, dataSources, service } = model;
  const replaced = (type: string): string[] =>
    replaceable.filter((option) => custom.get(type)?.includes(option));
  return new Map([
    ["src/index.ts", indexFile(name, model)],
    ["src/provider.ts", providerFile(name, service, custom.get("provider")?.includes("configure") ?? false)],
    ["src/lives.test.ts", testFile(name, model)],
    ...resources.flatMap((one): [string, string][] => [
      [`src/resources/${one.name}.ts`, resourceFile(name, one, replaced(one.name))],
      [`examples/resources/${name}_${one.name}.tf`, exampleOf(name, one, resources)],
    ]),
    ...dataSources.map((one): [string, string] => [
      `src/data-sources/${one.name}.ts`,
      dataSourceFile(name, one),
    ]),
  ]);
}

async function readRecord(
  out: string,
): Promise<{ name: unknown; files: string[]; promises: Promises } | undefined> {
  const path = join(out, recordName);
  if (!existsSync(path)) return undefined;
  const { name, files, promises } = objectAt(parseDocument(await readFile(path), path));
  // Whatever the record says, nothing is deleted but what a generation could have written.
  const own = listAt(files)
    .map(String)
    .filter((file) => /^(src|examples)\/(resources|data-sources)\/\w+\.t[sf]$/.test(file));
  return { name, files: own, promises: objectAt(promises) as Promises };
}

/** Writes a provider into a folder, or brings the one there up to date. Gives the report for the user. */
export async function generate({ spec, overlay, name, out, scaffold }: Generation): Promise<string> {
  const last = await readRecord(out);
  if (last && last.name !== name)
    throw new Error(`${out} holds the provider ${last.name}, and not ${name}. Choose another folder.`);
  const model = modelOf(await loadDescription(spec, overlay));
  const custom = await customExports(out);
  const files = generatedFiles(name, model, custom);
  const promises = promisesOf(model);
  const record = { name, files: [...files.keys()], promises };

  if (!last) {
    const first = new Map([
      ...((await scaffold?.()) ?? []),
      ["README.md", readme(name, model.service)],
      ["example/main.tf", mainExample(name, model)],
    ]);
    await writeFiles(out, new Map([...first].filter(([path]) => !existsSync(join(out, path)))));
  }
  for (const path of last?.files ?? []) if (!files.has(path)) await rm(join(out, path), { force: true });
  await writeFiles(out, files.set(recordName, `${JSON.stringify(record, undefined, 2)}\n`));

  const unused = [...custom]
    .filter(
      ([type, names]) =>
        names.some((one) => replaceable.includes(one)) && !model.resources.some((one) => one.name === type),
    )
    .map(
      ([type]): Remark => ({
        subject: `src/custom/${type}.ts`,
        reason: "is named after no resource, so its handlers are not used",
      }),
    );
  return reportOf(
    name,
    { ...model, notes: [...model.notes, ...unused] },
    breakingChanges(last?.promises ?? {}, promises),
  );
}
