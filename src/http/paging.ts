// Reading a list page by page.
import type { Query } from "./address.js";
import { nameOf } from "./error.js";
import { toJson } from "./json.js";
import type { ItemsOptions } from "./options.js";
import { nextLink, type Page, type Paging, usualPage } from "./page.js";
import type { Reply } from "./reply.js";
import type { Sender } from "./sender.js";
import { listOf } from "./shape/builders.js";

type Position = { readonly path: string; readonly query: Query | undefined; readonly body?: object };

/** Gives each item of each page. A page is asked for only when its first item is needed. */
export async function* readItems<T>(
  sender: Sender,
  path: string,
  options: ItemsOptions<T> & { readonly paging: Paging },
): AsyncGenerator<T, void> {
  const { paging, body, maxItems = 100_000 } = options;
  const { style, parameter = style, first = 1, size } = paging;
  const values = listOf<T>(options.shape);
  const read = (reply: Reply): { reply: Reply; page: Page; items: T[] } => {
    const page = (paging.page ?? usualPage).read(reply.json);
    return { reply, page, items: values.read(page.items) };
  };
  const counts = style === "page" || style === "offset";
  /** The items so far where pages are counted, and otherwise the pages. */
  const seen = new Set<string>();
  const withParameters = (parameters: Query): Position =>
    body
      ? { path, query: options.query, body: { ...body, ...parameters } }
      : { path, query: { ...options.query, ...parameters } };
  const method = body ? "POST" : "GET";
  let sizing: Query = size ? { [size.parameter]: size.value } : {};
  let position = withParameters(sizing);

  for (let pages = 1, received = 0; ; pages++) {
    const { reply, page, items } = await sender.send({
      ...options,
      ...position,
      method,
      idempotent: true,
      read,
    });
    const name = nameOf({ method, url: new URL(reply.url) });
    // An item that is added meanwhile pushes another onto the next page, where it shows a second time.
    const keys = counts ? page.items.map(toJson) : [reply.url];
    const fresh = counts ? items.filter((_item, index) => !seen.has(keys[index] ?? "")) : items;
    const repeats = keys.length > 0 && keys.every((key) => seen.has(key));
    for (const key of keys) seen.add(key);
    received += items.length;

    const isComplete = counts && (items.length === 0 || received >= (page.total ?? Number.POSITIVE_INFINITY));
    // Without a total, a service that gives the same items again is one that does not page.
    if (repeats && counts && page.total === undefined) return;
    if (repeats)
      throw new Error(`Page ${pages} of ${name} repeats earlier items, so the list is incomplete.`);
    if (Math.max(received, pages - 1) > maxItems) {
      throw new Error(`${name} holds more than the limit of ${maxItems} items. Narrow the search.`);
    }
    yield* fresh;

    const next = style === "link" ? page.next || nextLink(reply.headers.link) : page.next;
    if (isComplete || (!counts && !next)) return;
    // Past a cap, asking for the size that was given keeps the offsets right however they are worked out.
    if (style === "page" && size && pages === 1) sizing = { [size.parameter]: items.length };
    const marks = { link: next, cursor: next, page: first + pages, offset: received };
    position =
      style === "link"
        ? { path: new URL(next ?? "", reply.url).href, query: undefined, body }
        : withParameters({ ...sizing, [parameter]: marks[style] });
  }
}
