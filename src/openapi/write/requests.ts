// Writes the calls of the client.
import type { Listing, Route } from "../model.js";
import { call, key, literal, object, type Part, pathOf, quote } from "./code.js";

/** The options of a request, or nothing if it has none. */
export function optionsOf({ headers }: Route, ...members: Part[]): Part {
  const all = [...members, Object.keys(headers).length > 0 && `headers: ${literal(headers)}`];
  return all.some(Boolean) && object(all, 50);
}

/** A request that gives the whole reply. */
export const request = (route: Route, subject: string, body?: Part): string =>
  call("client.request", quote(route.operation.method), pathOf(route, subject), optionsOf(route, body));

/** A body in its wrapper, with the values from the path that it must repeat. */
export function bodyOf({ repeats = {}, bodyWithin }: Route, members: string, subject: string): string {
  const repeated = Object.entries(repeats).map(([wire, name]) => `${key(wire)}: ${subject}.${name}`);
  const inner = repeated.length > 0 ? object([`...${members}`, ...repeated]) : members;
  return bodyWithin === undefined ? inner : object([`${key(bodyWithin)}: ${inner}`]);
}

/** The constant `paging` that a list needs, unless the client's default will do. */
export function pagingOf({ style, parameter, first, items, next, total }: Listing): Part {
  const at = (place: readonly string[]): string => call("at", ...place.map(quote));
  const page = [
    `items: shape.list(shape.unknown()).default([]).${at(items)}`,
    next && `next: shape.string().optional().${at(next)}`,
    total && `total: shape.integer().optional().${at(total)}`,
  ];
  const members = [
    `style: ${quote(style)}`,
    parameter !== undefined && parameter !== style && `parameter: ${quote(parameter)}`,
    first !== undefined && `first: ${first}`,
    items.length > 0 && `page: ${call("shape.object", object(page))}`,
  ];
  return (style !== "link" || items.length > 0) && `const paging: Paging = ${object(members)};`;
}

/** The iterable of a list's items. */
export function itemsOf(listing: Listing, subject: string, ...options: Part[]): string {
  const { route } = listing;
  const all = optionsOf(
    route,
    pagingOf(listing) && "paging",
    route.operation.method !== "GET" && "body: {}",
    ...options,
  );
  return call("client.items", pathOf(route, subject), all);
}
