// Tells how a list is divided into pages, by the names of its parameters and of its reply's members.
import { type Listing, type Note, Unmappable } from "../model.js";
import type { Operation } from "../read/operations.js";
import { propertyOf, type Schema } from "../read/schema.js";
import { itemsOf } from "./envelopes.js";
import { snakeCase } from "./names.js";
import type { Routes } from "./routes.js";

const cursors =
  /^((start_|page_|next_)?cursor|(next_)?(page_|pagination_|continuation_)?token|(page_|starting_)?after|continue|(next_)?marker|iterator)$/;
const nextCursors =
  /^((next_|end_)?cursor|next_(page_)?token|continuation_token|after|continue|next_marker|iterator)$/;
const nextLinks = /^(odata_)?next(_page)?(_ur[li]|_link|_href)?$/;
const pages = /^page(_number|_num|_no|_index)?$/;
const offsets = /^(page_)?(offset|skip|start_at|start_index|first)$/;
const sizes = /^(limit|per_page|page_size|page_limit|pagelen|size|count|max|max_results|top)$/;

/** Whether a parameter is one of paging, and so no filter. */
export const isPaging = (name: string): boolean =>
  [cursors, pages, offsets, sizes].some((names) => names.test(snakeCase(name)));

/** The place of the nearest member with such a name and type. */
function placeOf(
  schema: Schema | undefined,
  names: RegExp,
  kind: Schema["kind"],
  depth = 0,
): string[] | undefined {
  const members = [...(schema?.properties.keys() ?? [])];
  const here = members.find((name) => names.test(snakeCase(name)) && propertyOf(schema, name)?.kind === kind);
  if (here !== undefined || depth === 2) return here === undefined ? undefined : [here];
  for (const name of members) {
    const inside = placeOf(propertyOf(schema, name), names, kind, depth + 1);
    if (inside) return [name, ...inside];
  }
  return undefined;
}

/** A listing, with the schema of its items. */
export interface FoundListing extends Listing {
  readonly item: Schema;
  /** False if it has pages that cannot be followed for certain. */
  readonly isWhole: boolean;
}

/** Throws `Unmappable` if the operation gives no list, or needs a body that no handler can write. */
export function listingOf(operation: Operation, routes: Routes, note: Note): FoundListing {
  const { label, method, reply, body } = operation;
  const found = itemsOf(reply);
  if (!found) throw new Unmappable(`${label} is not described as giving a list of objects`);
  if (body?.required.size)
    throw new Unmappable(`${label} requires ${[...body.required].join(", ")} in its body`);
  const parameters =
    method === "GET"
      ? operation.parameters.filter(({ place }) => place === "query")
      : [...(body?.properties.keys() ?? [])].map((name) => ({ name, schema: propertyOf(body, name) }));
  const [cursor, page, offset] = [cursors, pages, offsets].map((names) =>
    parameters.find(({ name }) => names.test(snakeCase(name))),
  );
  const link = placeOf(reply, nextLinks, "string");
  const isUrl =
    link &&
    (/(ur[li]|link|href)$/i.test(link.join()) ||
      /links/i.test(link.join()) ||
      /^ur[li]/.test(String(link.reduce(propertyOf, reply)?.facts.format)));
  const nextCursor = placeOf(reply, nextCursors, "string") ?? (isUrl ? undefined : link);
  const total = placeOf(reply, /^total(_count|_items|_results|_entries|_records)?$/, "integer");

  const paging = ((): Omit<Listing, "route" | "items"> => {
    if (cursor && nextCursor) return { style: "cursor", parameter: cursor.name, next: nextCursor };
    if (isUrl || (link && !page && !offset)) return { style: "link", next: link };
    const isFromZero =
      page?.schema?.facts.default === 0 ||
      (page?.schema?.facts.minimum === 0 && page.schema.facts.default === undefined);
    if (page) return { style: "page", parameter: page.name, first: isFromZero ? 0 : undefined, total };
    return offset ? { style: "offset", parameter: offset.name, total } : { style: "link" };
  })();
  const isWhole = !(paging.style === "link" && !paging.next && parameters.some(({ name }) => isPaging(name)));
  if (!isWhole) note(label, "has pages, which are followed only if a Link header names them");
  return {
    ...paging,
    route: routes.to(operation, paging.parameter),
    items: found.place,
    item: found.item,
    isWhole,
  };
}
