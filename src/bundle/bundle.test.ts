import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";
import { bundle } from "./bundle.js";
import { writeFiles } from "./files.js";
import { folderWith, greeter } from "./fixtures/folders.js";

async function evaluate(sources: Record<string, string>) {
  const folder = await folderWith(sources);
  const { files } = await bundle(join(folder, "index.ts"));
  await writeFiles(join(folder, "out"), files);
  const script = `require("./out/provider.cjs").plugin().then((result) => fs.writeSync(3, JSON.stringify(result)))`;
  const { output } = spawnSync(process.execPath, ["-e", script], {
    cwd: folder,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  if (!output[3]) throw new Error(output[2]);
  return { folder, stdout: output[1], result: JSON.parse(output[3]) };
}

it("keeps a library out of the start-up file until it is imported", async () => {
  const { files } = await bundle(join(await folderWith(greeter()), "src/index.ts"));
  const holders = [...files].filter(([, text]) => text.includes(".shout=")).map(([name]) => name);
  expect(holders).toEqual([expect.stringMatching(/^chunk-\d+\.cjs$/)]);
});

it("shares one copy of a module between start-up and lazy code, and guards stdout before it runs", async () => {
  const { result, stdout } = await evaluate({
    "counter.ts": `console.log("banner"); export let count = 0; export const add = () => count++;`,
    "lazy.ts": `import { add, count } from "./counter.js"; export default () => (add(), count);`,
    "index.ts": `
      import { add, count } from "./counter.js";
      export default async () => (add(), [(await import("./lazy.js")).default(), count]);`,
  });
  expect(result).toEqual([2, 2]);
  expect(stdout).toBe("");
});

it("imports CommonJS and Node's modules as Node does", async () => {
  const { result, folder } = await evaluate({
    "old.cjs": "exports.answer = 42;",
    "index.ts": `
      export default async () => {
        const [old, path] = [await import("./old.cjs"), await import("node:path")];
        const strict = (function () { return this; })() === undefined;
        return [old.answer, old.default.answer, path.sep, path.default.sep, strict, import.meta.url];
      };`,
  });
  expect(result).toEqual([42, 42, "/", "/", true, `file://${folder}/out/provider.cjs`]);
});

it("uses the server's copy of the SDK, whatever the project has installed", async () => {
  const { result } = await evaluate({
    "node_modules/terrasmith/index.js": "exports.provider = 'another copy';",
    "index.ts": `import { provider } from "terrasmith"; export default async () => typeof provider;`,
  });
  expect(result).toBe("function");
});

it.each([
  ["export const plugin = 1;", "It has no default export"],
  ["\nexport default await 1;", "index.ts:2: A provider cannot await at the top level"],
  ['export { default } from "absent";', 'index.ts:1: Could not resolve "absent"'],
])("explains why %j cannot be built", async (source, message) => {
  const folder = await folderWith({ "index.ts": source });
  await expect(bundle(join(folder, "index.ts"))).rejects.toThrow(message);
});
