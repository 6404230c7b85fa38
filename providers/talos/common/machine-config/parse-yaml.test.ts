import { expect, it } from "vitest";
import { parseYaml } from "./parse-yaml.js";
import { resolveAll } from "./tree.js";

const laughs = Array.from(
  { length: 30 },
  (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}, *a${level}]`,
);

it.each([
  ["a text over 4 MiB", `a: ${"x".repeat(4 * 2 ** 20)}`, "larger than the limit of 4 MiB"],
  ["aliases that multiply", ["a0: &a0 x", ...laughs].join("\n"), "more than 1000 aliases"],
  [
    "a few aliases of a large value",
    `a: &a ${"x".repeat(100_000)}\nb: [${"*a,".repeat(500)}]`,
    "expand to more than the limit",
  ],
  ["an alias inside its own anchor", "a: &a [*a]", "nested more than 100 levels"],
  ["deep nesting", `${"[".repeat(300)}${"]".repeat(300)}`, "nested more than 100 levels"],
  ["nesting deeper than the stack", "[".repeat(20_000), "nested more than 100 levels"],
  ["deep block nesting", `${"- ".repeat(300)}a`, "nested more than 100 levels"],
  ["many aliases", `a: &a x\nb: [${"*a,".repeat(1001)}]`, "more than 1000 aliases"],
  ["a tag that it would misread", "a: !!set {b}", "unsupported tag on line 1"],
  ["bytes that are no text", "a: !!binary /w==", "!!binary data that is not UTF-8 text on line 1"],
  ["a key that is a list", "? [a]\n: b", "a key that is not text"],
])("refuses %s", (_, text, reason) => {
  expect(() => parseYaml(text)).toThrow(reason);
});

it("gives the line of a mistake, but none of the text", () => {
  expect(() => parseYaml('a: b\ntoken: "hunter2\\q"')).toThrow(
    /^it is not valid YAML: bad dq escape on line 2$/,
  );
});

it.each([
  ["a comment without a space", 'a: "b"# c', [{ a: "b" }]],
  ["an anchor from an earlier document", "a: &n b\n---\nc: *n", [{ a: "b" }, { c: "b" }]],
  ["binary text", "a: !!binary aGVsbG8=", [{ a: "hello" }]],
])("takes %s, as Talos does", (_, text, trees) => {
  expect(parseYaml(text).map(resolveAll)).toEqual(trees);
});

const FLOW =
  "a list in [ ] or a mapping in { } is not closed, or is indented no deeper than its key, on line";

it.each([
  ["a:\n  b: [\n    c\n]", `${FLOW} 4`],
  ["a:\n  b: [c,\n  d]", `${FLOW} 3`],
  ['a:\n  b: {\n  "c": 1\n}', `${FLOW} 3`],
  ['a:\n  b: "c\nd"', "a quoted text is not closed, or is indented no deeper than its key, on line 2"],
  ["a: b: c", 'a value with ": " in it has no quotes, or a key is indented too far, on line 1'],
])("names the line and the cause for %j", (text, reason) => {
  expect(() => parseYaml(text)).toThrow(reason);
});

it("reads unquoted numbers as Talos does", () => {
  const [tree] = parseYaml(
    "[0644, 0o17, 0x1F, 1_000, -0b11, 1.50, 089, 9007199254740993, 1:30, yes, True, 1.2.3]",
  );
  expect(resolveAll(tree)).toEqual([
    420,
    15,
    31,
    1000,
    -3,
    1.5,
    89,
    9007199254740993n,
    "1:30",
    "yes",
    true,
    "1.2.3",
  ]);
});
