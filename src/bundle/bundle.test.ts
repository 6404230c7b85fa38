import { join } from "node:path";
import { expect, it } from "vitest";
import { bundle } from "./bundle.js";
import { evaluate } from "./fixtures/evaluate.js";
import { folderWith, greeter } from "./fixtures/folders.js";

it("keeps a library out of the start-up file until it is imported", async () => {
  const { files } = await bundle(join(await folderWith(greeter()), "src/index.ts"));
  const holders = [...files].filter(([, text]) => text.includes(".shout=")).map(([name]) => name);
  expect(holders).toEqual([expect.stringMatching(/^chunk-\d+\.cjs$/)]);
});

const formats = [
  ["CommonJS", ""],
  ["ES modules", "await 0;"],
];

it.each(formats)(
  "as %s, shares one copy of a module between start-up and lazy code, and guards stdout before it runs",
  async (_format, start) => {
    const { result, stdout } = await evaluate({
      "counter.ts": `console.log("banner"); export let count = 0; export const add = () => count++;`,
      "lazy.ts": `import { add, count } from "./counter.js"; export default () => (add(), count);`,
      "index.ts": `
      import { add, count } from "./counter.js"; ${start}
      export default async () => (add(), [(await import("./lazy.js")).default(), count]);`,
    });
    expect(result).toEqual([2, 2]);
    expect(stdout).toBe("");
  },
);

it.each(formats)("as %s, imports CommonJS and Node's modules as Node does", async (_format, start) => {
  const { result, folder } = await evaluate({
    "old.cjs": "exports.answer = 41 + require('node:path').sep.length;",
    "index.ts": `${start}
      export default async () => {
        const [old, path] = [await import("./old.cjs"), await import("node:path")];
        const strict = (function () { return this; })() === undefined;
        return [old.answer, old.default.answer, path.sep, path.default.sep, strict, import.meta.url];
      };`,
  });
  expect(result).toEqual([42, 42, "/", "/", true, `file://${folder}/files/index.ts`]);
});

it("awaits at the top level, at start and in a chunk, in the order of the source", async () => {
  const { result } = await evaluate({
    "steps.ts": "export const steps = [];",
    "first.ts": `import { steps } from "./steps.js"; await new Promise(setImmediate); steps.push("first");`,
    "lazy.ts": `import { steps } from "./steps.js"; for await (const step of ["lazy"]) steps.push(step);`,
    "index.ts": `
      import "./first.js";
      import { steps } from "./steps.js";
      steps.push("index");
      export default async () => (steps.push("call"), await import("./lazy.js"), steps);`,
  });
  expect(result).toEqual(["first", "index", "call", "lazy"]);
});

it("bundles the UMD that TypeScript writes", async () => {
  const { result, warnings, shipped } = await evaluate({
    "node_modules/umd/part.js": "exports.word = 'inside';",
    "node_modules/umd/index.js": `(function (factory) {
        if (typeof module === "object") { factory(require, exports); }
      })(function (require, exports) { exports.word = require("./part").word; });`,
    "index.ts": `import { word } from "umd"; export default async () => word;`,
  });
  expect([result, warnings, shipped]).toEqual(["inside", [], []]);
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
  ["\nexport default import.meta.url +;", 'index.ts:2: Unexpected ";"'],
  ['export { default } from "absent";', 'index.ts:1: Could not resolve "absent"'],
])("explains why %j cannot be built", async (source, message) => {
  const folder = await folderWith({ "index.ts": source });
  await expect(bundle(join(folder, "index.ts"))).rejects.toThrow(message);
});
