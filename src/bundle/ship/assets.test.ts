import { join } from "node:path";
import { expect, it } from "vitest";
import { bundle } from "../bundle.js";
import { evaluate, library, settings } from "../fixtures/evaluate.js";
import { folderWith } from "../fixtures/folders.js";
import { readSettings } from "../settings.js";

it.each(["", "await 0;"])("ships assets at their place relative to each source (%j)", async (start) => {
  const { result, warnings, shipped } = await evaluate({
    ...settings({ assets: ["./lib/deep/x.txt", "my data\\", "!my data/secret", "tool.sh"] }),
    "lib/deep/x.txt": "beside",
    "my data/é.txt": "above",
    "my data/secret": "",
    "tool.sh": "#!/bin/sh\nprintf ran",
    "lib/deep/new.ts": `export const url: URL = new URL("x.txt", import.meta.url);`,
    "old/old.cjs": 'module.exports = require("fs").readFileSync(`${__dirname}/../my data/é.txt`, "utf8");',
    "index.ts": `
      import { execFileSync } from "node:child_process";
      import { readFileSync } from "node:fs";
      import old from "./old/old.cjs"; ${start}
      export default async () => [
        readFileSync((await import("./lib/deep/new.js")).url, "utf8"),
        old,
        String(execFileSync(import.meta.dirname + "/tool.sh")),
      ];`,
  });
  expect([result, warnings]).toEqual([["beside", "above", "ran"], []]);
  expect(shipped).toEqual(["lib/deep/x.txt", "my data/é.txt", "old/.keep", "tool.sh"]);
});

const fonts = library(
  "fonts",
  {},
  {
    "lib/index.js": `const folder = require("path").join(__dirname, "/../fonts/");
    exports.font = (name) => require("fs").readFileSync(folder + name, "utf8");`,
    "fonts/big": "BIG",
    "fonts/small": "small",
    "index.js": 'module.exports = require("./lib");',
    "README.md": "",
  },
);
const usesFonts = { "index.ts": 'import { font } from "fonts"; export default async () => font("big");' };

it("ships the data that a library reads, unasked, or the part of it that the project names", async () => {
  const all = await evaluate({ ...fonts, ...usesFonts });
  const [big, small, keep] = ["fonts/big", "fonts/small", "lib/.keep"].map(
    (path) => `node_modules/fonts/${path}`,
  );
  expect([all.result, all.warnings, all.shipped]).toEqual(["BIG", [], [big, small, keep]]);

  const one = await evaluate({ ...fonts, ...usesFonts, ...settings({ assets: [big] }) });
  expect([one.result, one.warnings, one.shipped]).toEqual(["BIG", [], [big, keep]]);
});

it("ships the WebAssembly that a library's loader names", async () => {
  const loader = `var folder; folder = __dirname + "/"; module.exports = require("fs").readFileSync(folder + "a.wasm", "utf8");`;
  const { result, warnings, shipped } = await evaluate({
    ...library("compiled", {}, { "index.js": loader, "a.wasm": "code", "debug.wasm": "" }),
    "index.ts": 'import text from "compiled"; export default async () => text;',
  });
  expect([result, warnings, shipped]).toEqual(["code", [], ["node_modules/compiled/a.wasm"]]);
});

it("imports a script that ships as an asset", async () => {
  const { result, warnings } = await evaluate({
    ...settings({ assets: ["hooks"] }),
    "hooks/a.js": "export default await 7;",
    "index.ts": `export default async (name = "a.js") => (await import(new URL("hooks/" + name, import.meta.url).href)).default;`,
  });
  expect([result, warnings]).toEqual([7, []]);
});

it("warns, by file and line, of each thing that it cannot ship", async () => {
  const project = {
    "x.sql": "",
    ...library(
      "pool",
      {},
      { "index.js": 'exports.a = () => start(__dirname + "/worker.js");', "worker.js": "" },
    ),
    ...library("plugins", {}, { "index.js": "exports.b = (name) => require(name);" }),
    ...library("unused", { sideEffects: false }, { "index.js": "export const c = () => read(__dirname);" }),
    "index.ts": `import { readFileSync } from "node:fs";
      interface Dropped { by: "the compiler" }
      import { a } from "pool"; import { b } from "plugins"; import { c } from "unused";
      export default (name: string) => [a, b, false && c,
        readFileSync(new URL("x.sql", import.meta.url)),
        readFileSync("x.sql"),
        readFileSync("terraform.tfstate"),
        import(name),
      ];`,
  };
  const warningsOf = async (more = {}) =>
    (await bundle(join(await folderWith({ ...project, ...more }), "index.ts"))).warnings;
  expect(await warningsOf()).toEqual([
    'index.ts:5 reads x.sql, which does not ship. Add "x.sql" to "terrasmith.assets" in package.json.',
    expect.stringMatching(/^index.ts:6 reads x.sql from the folder where Terraform runs/),
    expect.stringMatching(/^index.ts:8 loads a module whose name is computed/),
    expect.stringMatching(
      /^node_modules\/plugins\/index.js:1 loads a module .* Add "plugins" to "terrasmith.external"/,
    ),
    expect.stringMatching(
      /^node_modules\/pool\/index.js:1 uses files .* Add "pool" to "terrasmith.external"/,
    ),
  ]);
  const advised = settings({ assets: ["x.sql", "!node_modules/plugins/index.js"], external: ["pool"] });
  expect(await warningsOf(advised)).toEqual([
    expect.stringMatching(/^index.ts:6/),
    expect.stringMatching(/^index.ts:8/),
  ]);
});

it.each([
  [["x"], '"terrasmith" in .* must be an object'],
  [{ asset: [] }, '"terrasmith.asset" in .* is not a setting'],
  [{ assets: "x" }, '"terrasmith.assets" in .* must be a list of strings'],
  [{ assets: ["x"] }, 'has "x", which does not exist'],
  [{ assets: ["*.sql"] }, "is a pattern"],
  [{ assets: ["./"] }, "is the whole project"],
  [{ assets: [".."] }, "is outside the project"],
  [{ external: ["pg/lib"] }, 'has "pg/lib", which is not a package\'s name'],
  [{ external: ["terrasmith"] }, "is always bundled"],
])("refuses the settings %j", async (given, message) => {
  const root = await folderWith(settings(given));
  expect(() => readSettings(root)).toThrow(new RegExp(message));
});
