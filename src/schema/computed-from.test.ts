import { computedFrom, provider, t } from "terrasmith";
import { harness } from "terrasmith/testing";
import { expect, it } from "vitest";
import { attributeOf } from "./field.js";

const schema = computedFrom({
  name: t.string().replace().describe("Its name."),
  size: t.integer().default(3),
  zone: t.string().keepIfOmitted("none"),
  token: t.string().unreadable().sensitive(),
  token_wo: t.string().optional().writeOnly(),
  rules: t.list(t.object({ port: t.integer(), note: t.string().optional().local() })).block(),
  grid: t.list(t.list(t.object({ x: t.integer() }))).optional(),
});

it("gives a data source whatever is read, and null or the fallback for the rest", async () => {
  const acme = provider("acme");
  const found = { name: "a", token: "secret", rules: [{ port: 80, note: "web" }, {}], grid: [[{ x: 1 }]] };
  const pool = acme.dataSource("pool", { schema: { ...schema, id: t.string() }, read: () => found });
  expect(await harness(acme.plugin([pool])).read(pool, { id: "1" })).toEqual({
    ...found,
    id: "1",
    zone: "none",
  });
});

it("keeps descriptions and secrecy, and leaves out what is write-only", () => {
  expect(attributeOf(schema.name)).toMatchObject({
    description: "Its name.",
    computed: true,
    replace: false,
  });
  expect(attributeOf(schema.token).sensitive).toBe(true);
  expect(schema).not.toHaveProperty("token_wo");
});
