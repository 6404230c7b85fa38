import { expect, it } from "vitest";
import { between, conflictsWith, matches, t } from "../../../index.js";
import { objectOf } from "../../../schema/builders.js";
import { schemaSection } from "./schema.js";

it.each([
  [t.string().default("${a} `b`"), '(String) Defaults to `` "$${a} `b`" ``.'],
  [t.map(t.bigint()).default({ "a b": 2n ** 64n }), 'Defaults to `{ "a b" = 18446744073709551616 }`.'],
  [t.string().sensitive().default("hunter2"), "(String, Sensitive) Has a default."],
  [t.string().check(matches(/^[a-z]*_$/)), "Must match /^\\[a-z\\]\\*\\_$/."],
  [t.set(t.number().check(between(1, 9))), "(Set of Number) Each element must be between 1 and 9."],
  [t.string().describe("One.\n\nTwo."), "(String) One.\n\n  Two."],
  [
    t.list(t.object({ a: t.string() })).block(),
    "### Optional\n\n- `x` (Block List) (see [below for nested schema](#nestedblock--x))",
  ],
  [t.object({ a: t.string() }).computed(), "Read-Only:\n\n- `a` (String)"],
  [
    t.dynamic(t.object({ a: t.object({ b: t.boolean() }) })),
    "Schema for `x.a`\n\nRequired:\n\n- `b` (Boolean)",
  ],
  [
    t.object({ a: t.string().optional(), b: t.string().optional() }).check(conflictsWith("a", "b")),
    "`a` cannot be set together with `b`.",
  ],
])("describes an attribute (%#)", (x, text) => {
  expect(schemaSection(objectOf({ x }))).toContain(text);
});

it("marks what replaces a resource that has no update", () => {
  const root = objectOf({
    name: t.string(),
    id: t.string().computed(),
    key: t.string().writeOnly(),
    wait: t.object({ limit: t.string() }).local(),
  });
  const marked = schemaSection(root, true).match(/`\w+`(?=.*forces replacement)/g);
  expect(marked).toEqual(["`name`"]);
});
