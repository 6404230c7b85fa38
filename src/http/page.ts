// How a service divides a list, and what one reply says of it.
import { isRecord } from "../values/record.js";
import { shape } from "./shape/builders.js";
import type { Reader } from "./shape/shape.js";

/** What one reply holds of a list. */
export interface Page {
  readonly items: readonly unknown[];
  /** How many items all pages hold together. It spares asking for an empty page, and shows a short list. */
  readonly total?: number | undefined;
  /** The next page's cursor or, for the style "link", its URL. */
  readonly next?: string | undefined;
}

/** How a service divides a list. */
export interface Paging {
  /** "link" follows `next` of the page, or else of the `Link` header. The others send `parameter`. */
  readonly style: "link" | "page" | "offset" | "cursor";
  /** By default, the name of the style. */
  readonly parameter?: string | undefined;
  /** The number of the first page. 1 by default. */
  readonly first?: number | undefined;
  /** Asks for this many items in a page. */
  readonly size?: { readonly parameter: string; readonly value: number } | undefined;
  /** The shape of a reply. By default it is an array, or an object with the names of `Page`. */
  readonly page?: Reader<Page> | undefined;
}

/** The default of `page`. */
export const usualPage: Reader<Page> = {
  read(json) {
    // Go writes an empty list as null.
    if (json === null || Array.isArray(json)) return { items: json ?? [] };
    if (isRecord(json) && "items" in json) return namedPage.read(json);
    throw new Error("it must be a list, or have items. Declare where they are in paging.page.");
  },
};

const namedPage = shape.object({
  items: shape.list(shape.unknown().optional()).default([]),
  total: shape.integer().optional(),
  next: shape.string().optional(),
});

/** The target whose relations include "next", by RFC 8288. A URL and a quoted value may hold commas. */
export function nextLink(header = ""): string | undefined {
  for (const [, target, parameters = ""] of header.matchAll(/<([^<>]*)>((?:[^"<,]|"(?:[^"\\]|\\.)*")*)/g)) {
    for (const [, name = "", value = ""] of parameters.matchAll(
      /;\s*([\w*-]+)\s*=\s*("(?:[^"\\]|\\.)*"|[^;]*)/g,
    )) {
      if (name.toLowerCase() === "rel" && /(^|["\s])next(["\s]|$)/i.test(value)) return target;
    }
  }
  return undefined;
}
