import { expect, it } from "vitest";
import { findNeeds } from "./needs.js";

const needs = (text: string) =>
  findNeeds(text, "/p/src/a.js")
    .map(({ kind, target }) => `${kind} ${target}`.trim())
    .join("; ");

it.each([
  ['read(new URL("../data/x.sql", import.meta.url))', "path /p/data/x.sql"],
  ['read(path.join(import.meta.dirname, "x", "y.sql"))', "path /p/src/x/y.sql"],
  ['read((0, path_1.resolve)(__dirname, "..", "x"))', "path /p/x"],
  ["read(`${__dirname}/../fonts/big-${name}.flf`)", "path /p/fonts"],
  ['read(__dirname + "/x")', "path /p/src/x"],
  ['const __dirname = dirname(fileURLToPath(import.meta.url)); read(join(__dirname, "x"))', "path /p/src/x"],
  ['const base = new URL("sql/", import.meta.url); read(new URL(name, base).pathname)', "path /p/src/sql"],
  ['const here = import.meta.url ? dirname(import.meta.url) : __dirname; read(here + "/x")', "path /p/src/x"],
  ['read(big ? join(__dirname, "a") : join(__dirname, "b"))', "path /p/src/b; path /p/src/a"],
  ['read(option || join(__dirname, "a"))', "path /p/src/a"],
  ['export const folder = join(__dirname, "x");', "path /p/src/x"],
  ['load("file://" + __dirname + "/x")', "path /p/src"],
  ["const { dirname } = import.meta;", "path /p/src"],
  ["new Worker(__filename)", "path /p/src/a.js"],
  ['fs.readFileSync(join(process.cwd(), "x.sql"))', "relative x.sql"],
  ['createRequire(import.meta.url)("x")', "module x"],
  ['const load = createRequire(import.meta.url); load("./x.json")', "module ./x.json"],
  ['require.resolve("x/y"); import.meta.resolve("z")', "module x/y; module z"],
  ['const name = "x"; require(name)', "module x"],
  ["require(name); import(`driver-${name}`)", "computed; computed"],
  ["factory(require)", "computed"],
  ["var a = a + b, b = a; read(a)", ""],
  ['require("x"); require("./" + name); import("y"); require.resolve("fs")', ""],
  ["(function (require) { require(name); })", ""],
  ['if (typeof __dirname === "string" && import.meta.url === main) log(__filename);', ""],
  ['const text = "__dirname"; // require(name)', ""],
])("in %s finds %j", (text, expected) => {
  expect(needs(text)).toBe(expected);
});

it("knows what a `try` guards, and on which line it is", () => {
  const found = findNeeds("try { require(a); }\ncatch { require(b); }", "/a.js");
  expect(found).toMatchObject([
    { guarded: true, line: 1 },
    { guarded: false, line: 2 },
  ]);
});
