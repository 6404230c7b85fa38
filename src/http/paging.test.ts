import { expect, test } from "vitest";
import { all, manualClock, scripted, service } from "./fixtures/service.js";
import { shape } from "./index.js";
import { nextLink } from "./page.js";

const items = Array.from({ length: 7 }, (_item, id) => ({ id }));
const from = (start) => items.slice(start, start + 3);
const after = (start) => (start + 3 < items.length ? String(start + 3) : undefined);
const numberIn = (query, name, otherwise = 0) => Number(query.get(name) ?? otherwise);

const wrapped = shape.object({
  items: shape.list(shape.unknown()).at("data"),
  next: shape.string().optional().at("meta", "next"),
});

test.each([
  [
    "the Link header",
    undefined,
    3,
    (query) => {
      const next = after(numberIn(query, "at"));
      const link = `</first>; rel="first"${next ? `, <?kind=a&at=${next}>; rel="next"` : ""}`;
      return { json: from(numberIn(query, "at")), headers: { link } };
    },
  ],
  [
    "a link in the reply",
    { style: "link", page: wrapped },
    3,
    (query) => {
      const next = after(numberIn(query, "at"));
      return { json: { data: from(numberIn(query, "at")), meta: { next: next && `/a?kind=a&at=${next}` } } };
    },
  ],
  ["page", { style: "page" }, 4, (query) => ({ json: from(3 * numberIn(query, "page", 1) - 3) })],
  [
    "page from 0, with a total",
    { style: "page", parameter: "p", first: 0 },
    3,
    (query) => ({ json: { total: 7, items: from(3 * numberIn(query, "p")) } }),
  ],
  [
    "offset, under a cap",
    { style: "offset", size: { parameter: "limit", value: 50 } },
    4,
    (query) => ({ json: query.get("limit") === "50" ? from(numberIn(query, "offset")) : [] }),
  ],
  [
    "cursor",
    { style: "cursor", parameter: "after", page: wrapped },
    3,
    (query) => ({
      json: { data: from(numberIn(query, "after")), meta: { next: after(numberIn(query, "after")) ?? "" } },
    }),
  ],
])("pages by %s", async (_style, paging, count, handle) => {
  const { client, requests } = await service(({ query }) => handle(query), { paging });
  expect(await all(client.items("/a", { query: { kind: "a" } }))).toEqual(items);
  expect(requests.map(({ query }) => query.get("kind"))).toEqual(Array(count).fill("a"));
});

test("a list that is asked for with a POST has its paging in the body, and is safe to repeat", async () => {
  manualClock();
  const { client, requests, faults } = await service(({ json }) => ({ json: from(json.offset ?? 0) }));
  faults.inject({ kind: "cut-after", at: 2 });
  const paging = { style: "offset", size: { parameter: "limit", value: 3 } };
  expect(await all(client.items("/filter", { paging, body: { kind: "a" } }))).toEqual(items);
  expect(requests.at(-1)).toMatchObject({ method: "POST", json: { kind: "a", limit: 3, offset: 7 } });
});

test("an empty page with a cursor is not the end, and a page is asked for only when needed", async () => {
  const pages = [{ items: [], next: "a" }, { items: [1], next: "b" }, { items: [2] }];
  const { client, requests } = await scripted(pages.map((json) => ({ json })));
  for await (const item of client.items("/", { paging: { style: "cursor" } })) if (item === 1) break;
  expect(requests).toHaveLength(2);
});

test("a service that ignores the page number gives each item once", async () => {
  const { client } = await scripted([{ json: items }]);
  expect(await all(client.items("/", { paging: { style: "page" } }))).toEqual(items);
});

test("a link to another origin is refused, and not sent the credentials", async () => {
  const elsewhere = await scripted([{ json: [] }]);
  const { client } = await scripted([{ json: [1], headers: { link: `<${elsewhere.url}/>; rel=next` } }]);
  await expect(all(client.items("/"))).rejects.toThrow(`points to ${elsewhere.url}, which is not sent`);
  expect(elsewhere.requests).toEqual([]);
});

test.each([
  [{ json: [1], headers: { link: "</>; rel=next" } }, {}, "repeats earlier items"],
  [{ json: [1, 2, 3] }, { maxItems: 2 }, "more than the limit of 2 items"],
  [{ json: { ok: true } }, {}, "it must be a list, or have items"],
  [
    { json: [{ id: 1 }, { id: "2" }] },
    { shape: shape.object({ id: shape.integer() }) },
    "[1].id must be a whole",
  ],
])("%j is no whole list", async (response, options, message) => {
  const { client } = await scripted([response]);
  await expect(all(client.items("/", options))).rejects.toThrow(message);
});

test.each([
  ['</a?x=1,2>; rel="prev", </b?x=3,4>; rel="next"', "/b?x=3,4"],
  ['</a>; title="x, <y>; rel=next", </b>; REL = "last next"', "/b"],
  ["</a>;rel=next,</b>;rel=last", "/a"],
  ['</a>; rel="next-archive"', undefined],
  ["", undefined],
])("the next link of %s", (header, target) => {
  expect(nextLink(header)).toBe(target);
});
