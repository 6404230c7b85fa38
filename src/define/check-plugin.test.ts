import { exactlyOneOf, provider, t } from "terrasmith";
import { expect, it } from "vitest";
import { checkPlugin } from "./check-plugin.js";

const acme = provider("acme");
const update = () => {};

it.each([
  [{ schema: { for_each: t.string() } }, "for_each is a name that Terraform reserves"],
  [{ schema: { a: t.object({ camelCase: t.string() }) } }, "a.camelCase must be named with lower-case"],
  [
    { schema: { a: t.enum(["x"]).default("y") } },
    'a has a default that is not acceptable: it must be one of "x"',
  ],
  [
    { schema: { a: t.integer().default("1") } },
    "a has a default that is not acceptable: it must be a whole number",
  ],
  [{ schema: { a: t.string().computed().writeOnly() } }, "a is write-only, so cannot be computed"],
  [{ schema: { a: t.set(t.object({ b: t.string().writeOnly() })) } }, "a is a set of objects"],
  [{ schema: { a: t.set(t.dynamic()) } }, "a is a set, which cannot hold a dynamic value"],
  [{ schema: { a: t.map(t.dynamic()) } }, "a is a map, which cannot hold a dynamic value"],
  [
    { schema: { a: t.dynamic(t.object({ b: t.string().replace() })) } },
    "a has replace(), unreadable(), keepIfOmitted() or local() inside",
  ],
  [{ schema: { a: t.set(t.object({ b: t.string().unreadable().replace() })) } }, "a needs key()"],
  [{ schema: { a: t.string().block() } }, "a cannot be a block"],
  [
    { schema: { a: t.object({ b: t.object({}).block() }) } },
    "a.b cannot be a block inside something that is not one",
  ],
  [{ schema: { a: t.list(t.object({ id: t.string().computed() })).key("id") } }, 'a has the key "id"'],
  [{ schema: { a: t.list(t.list(t.object({ b: t.string().computed() }))) } }, "a.b cannot be computed here"],
  [{ schema: { a: t.string().env("A") } }, "a cannot take env()"],
  [{ schema: { a: t.string() }, checks: [exactlyOneOf("a", "b")] }, 'has a check that names "b"'],
  [
    { schema: { a: t.string() }, identity: ["a"], update },
    "a is part of the identity, but can change in place; mark it replace()",
  ],
  [{ schema: { a: t.string().computed() }, identity: ["a"], update }, "mark it stable()"],
  [
    { schema: {}, version: 3, upgrade: { 0: update, 2: update } },
    "must have one upgrade step from each version up to 2",
  ],
  [{ schema: {}, upgrade: { 0: update } }, "has upgrade steps, so it needs a version above 0"],
  [{ schema: {}, timeouts: { create: "1 hour" } }, "timeouts.create must be a duration"],
])("refuses a wrong schema with its path: %2$s", (options, message) => {
  expect(() => checkPlugin(acme.plugin([acme.resource("thing", { create() {}, ...options })]))).toThrow(
    message,
  );
});

it("refuses a type that is listed twice, and a list without its resource", () => {
  const thing = acme.resource("thing", { schema: {}, create() {} });
  expect(() =>
    checkPlugin(acme.plugin([thing, thing, acme.list(thing, { schema: {}, list: () => [] })])),
  ).toThrow(
    /resource acme_thing is listed twice.*list resource acme_thing needs its resource .* to have an identity/s,
  );
});
