import { shape } from "terrasmith/http";
import { expect, onTestFinished, test } from "vitest";
import { serveHttp } from "../../simulator/http-server.js";
import { SingleSignOn } from "../simulator/sso.js";
import { contextFor, scripted } from "../test/fixtures/service.js";
import { list } from "./requests.js";

const all = Array.from({ length: 230 }, (_item, id) => ({ id }));

async function listFrom(page) {
  const server = await serveHttp({
    handle: ({ query }) => ({ json: page(Number(query.get("page") ?? 1), Number(query.get("size"))) }),
  });
  onTestFinished(() => server.close());
  return list(
    contextFor({ url: server.url, tokenUrl: server.url, sso: new SingleSignOn() }),
    "/versions",
    shape.unknown(),
  );
}

test.each([7, 100, 500])(
  "every item is found under a cap of %i, however the offset is worked out",
  async (cap) => {
    for (const stride of [(size) => size, (size) => Math.min(size, cap)]) {
      const page = (number, size) => ({
        total: all.length,
        items: all.slice((number - 1) * stride(size)).slice(0, Math.min(size, cap)),
      });
      expect(await listFrom(page)).toEqual(all);
    }
  },
);

test.each([
  ["the items reach the total, whatever size says", [{ size: 1, total: 2, items: all.slice(0, 2) }], 2],
  [
    "a page is empty",
    [
      { total: 9, items: all.slice(0, 2) },
      { page: 0, total: 9, items: [] },
    ],
    2,
  ],
  ["a page is empty and there is no total", [{ page: 1, items: all.slice(0, 2) }, {}], 2],
  ["a reply is not a page at all", [{ items: all.slice(0, 2) }], 2],
  [
    "an item has slid onto the next page",
    [
      { total: 3, items: all.slice(0, 2) },
      { total: 4, items: all.slice(1, 3) },
    ],
    3,
  ],
])("paging stops when %s", async (_name, replies, count) => {
  const server = await scripted(...replies);
  expect(await list(contextFor(server), "/versions", shape.unknown())).toEqual(all.slice(0, count));
  expect(server.requests).toHaveLength(replies.length);
});

test("a server that ignores the page number gives an error, not half a list", async () => {
  await expect(listFrom(() => ({ total: 9, items: all.slice(0, 2) }))).rejects.toThrow(
    "the list is incomplete",
  );
});

test("a list without end is refused", async () => {
  const page = (number) => ({
    page: number,
    items: Array.from({ length: 30_000 }, (_item, index) => `${number}.${index}`),
  });
  await expect(listFrom(page)).rejects.toThrow("more than the limit of 100000 items");
});
