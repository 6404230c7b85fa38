import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { bundle } from "../bundle.js";
import { writeFiles } from "../files.js";
import { evaluate, library, settings } from "../fixtures/evaluate.js";
import { folderWith } from "../fixtures/folders.js";

const exporting = (code: string) => ({ "index.js": `module.exports = ${code};` });

it("ships an external package whole, with the version of each dependency that it had", async () => {
  const { result, files, warnings } = await evaluate({
    ...settings({ external: ["outer", "modern", "by-name"] }),
    ...library(
      "outer",
      { dependencies: { word: "2", middle: "1" } },
      exporting('[require("word"), require("middle")]'),
    ),
    ...library("outer/node_modules/word", { version: "2.0.0" }, exporting('"two"')),
    ...library("middle", { dependencies: { word: "1", outer: "1" } }, exporting('require("word")')),
    ...library("word", {}, exporting('"one"')),
    ...library(
      "modern",
      { type: "module", exports: { import: "./m.js" } },
      { "m.js": 'export default await "awaited";' },
    ),
    ...library("by-name", {}, exporting('"computed"')),
    "index.ts": `import outer from "outer"; import modern from "modern";
      export default async () => [outer, modern, (await import(["by", "name"].join("-"))).default];`,
  });
  expect(result).toEqual([["two", "one"], "awaited", "computed"]);
  expect(warnings).toEqual([]);
  expect([...files].filter(([, text]) => String(text).includes("awaited")).map(([path]) => path)).toEqual([
    "files/node_modules/modern/m.js",
  ]);
});

it("ships the same files whether packages are beside the project, above it or linked", async () => {
  const packages = {
    ...library("outer", { dependencies: { inner: "1" } }, exporting('require("inner")')),
    ...library("inner", {}, exporting('"inner"')),
    ...library(
      "data",
      {},
      { ...exporting('require("fs").readFileSync(__dirname + "/x", "utf8")'), x: "data" },
    ),
  };
  const project = {
    ...settings({ external: ["outer"] }),
    "index.ts":
      'import outer from "outer"; import data from "data"; export default async () => [outer, data];',
  };
  const moved = (files: Record<string, string>, to: (path: string) => string) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [to(path), text]));
  const workspace = await folderWith({ ...packages, ...moved(project, (path) => `apps/mine/${path}`) });
  const stored = (path: string) =>
    path.replace(/^node_modules\/(\w+)/, "node_modules/.pnpm/$1@1/node_modules/$1");
  const linked = await folderWith({ ...project, ...moved(packages, stored) });
  const links = {
    "node_modules/outer": "outer",
    "node_modules/data": "data",
    "node_modules/.pnpm/outer@1/node_modules/inner": "inner",
  };
  for (const [path, name] of Object.entries(links)) {
    mkdirSync(dirname(join(linked, path)), { recursive: true });
    symlinkSync(join(linked, stored(`node_modules/${name}`)), join(linked, path));
  }

  const plain = await evaluate({ ...packages, ...project });
  expect(plain.result).toEqual(["inner", "data"]);
  for (const other of [await evaluate(workspace, "apps/mine/index.ts"), await evaluate(linked)]) {
    expect([other.result, other.shipped]).toEqual([plain.result, plain.shipped]);
  }
});

it("refuses versions that could only be nested for ever", async () => {
  const [a1, b1, a2, b2] = ["a", "b", "b/node_modules/a", "b/node_modules/b"];
  const root = await folderWith({
    ...settings({ external: ["a"] }),
    ...library(a1, { dependencies: { b: "1" } }, exporting("1")),
    ...library(b1, { dependencies: { a: "2" } }, {}),
    ...library(a2, { version: "2.0.0", dependencies: { b: "2" } }, {}),
    ...library(b2, { version: "2.0.0", dependencies: { a: "1" } }, {}),
    "index.ts": 'export { default } from "a";',
  });
  mkdirSync(join(root, "node_modules", b2, "node_modules"));
  symlinkSync(join(root, "node_modules", a1), join(root, "node_modules", b2, "node_modules/a"));
  await expect(bundle(join(root, "index.ts"))).rejects.toThrow("in a circle");
});

it("ships what a `require` of the module's own asks for", async () => {
  const { result, warnings } = await evaluate({
    ...library("word", {}, exporting('"word"')),
    ...library(
      "modern",
      { type: "module" },
      {
        "index.js": `import { createRequire } from "node:module"; const require = createRequire(import.meta.url);
        export default [require("./package.json").version, require("word")];`,
      },
    ),
    "index.ts": 'import modern from "modern"; export default async () => modern;',
  });
  expect([result, warnings]).toEqual([["1.0.0", "word"], []]);
});

it("goes without a library's optional drivers, and warns until the project names them", async () => {
  const project = {
    ...library(
      "builder",
      {},
      exporting(
        '{ a: () => require("a"), b: () => require("@b/b/lib"), c() { try { require("c"); } catch {} } }',
      ),
    ),
    "index.ts": `import builder from "builder";
      export default async () => { try { builder.a(); } catch (error) { return error.code; } };`,
  };
  const { result, warnings } = await evaluate(project);
  expect(result).toBe("MODULE_NOT_FOUND");
  expect(warnings).toEqual([
    expect.stringContaining('builder can require what is not installed: "@b/b", "a".'),
  ]);
  expect((await evaluate({ ...project, ...settings({ external: ["a", "@b/b"] }) })).warnings).toEqual([]);

  const broken = await folderWith({ ...project, ...library("builder", { dependencies: { a: "1" } }, {}) });
  await expect(bundle(join(broken, "index.ts"))).rejects.toThrow('Could not resolve "a"');
});

/** Enough of an addon for its platform to be read. */
function addon(machine: number, symbol = "napi_create_object"): Buffer {
  const bytes = Buffer.alloc(128);
  bytes.write("\x7fELF", "latin1");
  bytes.writeUInt16LE(machine, 18);
  bytes.write(symbol, 64);
  return bytes;
}

async function bundleWithAddons(addons: Record<string, Buffer>, targets: string[], more = {}) {
  const root = await folderWith({
    ...library("native", {}, exporting("1")),
    "index.ts": 'export { default } from "native";',
    ...more,
  });
  await writeFiles(join(root, "node_modules/native"), new Map(Object.entries(addons)));
  return bundle(join(root, "index.ts"), { targets });
}

it("refuses a platform that a library has no addon for, whatever its files are called", async () => {
  const addons = { "linux-x64.node": addon(62), "darwin-arm64.node": addon(183) };
  expect((await bundleWithAddons(addons, ["linux_amd64", "linux_arm64"])).warnings).toEqual([]);
  await expect(bundleWithAddons(addons, ["darwin_arm64", "linux_arm64"])).rejects.toThrow(
    "native has native code for linux_amd64, linux_arm64, and none for darwin_arm64.",
  );
});

it("builds for every platform once a library's addons are said to be unneeded", async () => {
  const addons = { "prebuilds/a.node": addon(62) };
  await expect(bundleWithAddons(addons, ["darwin_arm64"])).rejects.toThrow('add their folder after "!"');
  const unneeded = settings({ assets: ["!node_modules/native/prebuilds"] });
  const { files, warnings } = await bundleWithAddons(addons, ["darwin_arm64"], unneeded);
  expect([warnings, [...files.keys()].filter((path) => path.endsWith(".node"))]).toEqual([[], []]);
});

it("warns of an addon that only one version of Node can load", async () => {
  const { warnings } = await bundleWithAddons({ "a.node": addon(62, "node_module_register") }, [
    "linux_amd64",
  ]);
  expect(warnings).toEqual([expect.stringContaining("native has an addon that does not use Node-API")]);
});

it("ships a compiled addon without what its compiler left, and warns of one that was never compiled", async () => {
  const source = { "binding.gyp": Buffer.from("{}") };
  expect((await bundleWithAddons(source, ["linux_amd64"])).warnings).toEqual([
    expect.stringContaining("`npm rebuild native`"),
  ]);

  const built = ["Release/a.node", "Release/obj.target/a.node", "Release/a.a", "config.gypi", "a.target.mk"];
  const addons = Object.fromEntries(built.map((path) => [`build/${path}`, addon(62)]));
  const { files, warnings } = await bundleWithAddons({ ...source, ...addons }, ["linux_amd64"]);
  expect([[...files.keys()].filter((path) => path.includes("/build/")), warnings]).toEqual([
    ["files/node_modules/native/build/Release/a.node"],
    [],
  ]);
});

it("leaves out an addon that its library can do without", async () => {
  const { files } = await bundleWithAddons({ "a.node": addon(62) }, ["darwin_arm64"], {
    ...library(
      "fast",
      { optionalDependencies: { native: "1" } },
      { "index.js": 'try { require("native"); } catch {}' },
    ),
    "index.ts": 'export { default } from "fast";',
  });
  expect([...files.keys()].sort()).toEqual(["main.cjs", "provider.cjs"]);
});
