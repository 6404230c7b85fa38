// What is done to every collection. This file loads no library, so resources may import it at start.
import { retry } from "terrasmith";
import { at, listAt, numberAt, stringAt } from "../../shared/http/json.js";
import type { Query, Request, RequestContext } from "./connection.js";
import { hadNoEffect, LostReplyError, unlessNotFound } from "./errors.js";

const pageSize = 100;
const maxItems = 100_000;

/** A template tag that keeps each value to one segment of the path. */
export function path(parts: TemplateStringsArray, ...segments: string[]): string {
  // No escape protects these: a URL would lose the segment, and name another object.
  const dots = segments.find((segment) => /^\.{0,2}$/.test(segment));
  if (dots !== undefined) throw new Error(`"${dots}" cannot be the identifier of an object in OCM.`);
  return String.raw(parts, ...segments.map(encodeURIComponent));
}

export async function send(context: RequestContext, request: Request): Promise<unknown> {
  return (await context.client.send(context, request)).json;
}

/** `undefined` only if the service itself says that there is no such object. */
export function get(context: RequestContext, path: string): Promise<unknown> {
  return unlessNotFound(send(context, { method: "GET", path }));
}

export async function remove(context: RequestContext, path: string): Promise<void> {
  await unlessNotFound(send(context, { method: "DELETE", path }));
}

export function idOf(json: unknown): string {
  const id = stringAt(json, "id");
  if (!id) throw new Error("OCM's reply holds no id. Check that the provider's url is that of OCM.");
  return id;
}

export async function list(context: RequestContext, path: string, query: Query = {}): Promise<unknown[]> {
  // An item that is added meanwhile pushes another onto the next page, where it shows a second time.
  const items = new Map<string, unknown>();
  let size = pageSize;
  for (let page = 1, received = 0; received <= maxItems; page++) {
    const paging = { size: String(size), page: page > 1 ? String(page) : undefined };
    const reply = await send(context, { method: "GET", path, query: { ...query, ...paging } });
    const batch = listAt(reply, "items");
    const known = items.size;
    for (const item of batch) items.set(JSON.stringify(item), item);
    received += batch.length;

    if (batch.length === 0 || received >= (numberAt(reply, "total") ?? Number.POSITIVE_INFINITY)) {
      return [...items.values()];
    }
    if (items.size === known) {
      if (at(reply, "total") === undefined) return [...items.values()];
      throw new Error(`Page ${page} of ${path} repeats earlier items, so the list is incomplete. Try again.`);
    }
    // Past a cap, asking for the size that was given keeps the offsets right however they are worked out.
    if (page === 1) size = batch.length;
  }
  throw new Error(`${path} holds more than the limit of ${maxItems} items. Narrow the search.`);
}

/** Sends a POST. If its reply is lost, looks for what it made: a second POST could make a second object. */
export async function createOnce<T>(
  context: RequestContext,
  post: () => Promise<T>,
  findCreated: () => Promise<T | undefined>,
): Promise<T> {
  try {
    return await post();
  } catch (cause) {
    if (hadNoEffect(cause)) throw cause;
    const lost = new LostReplyError("OCM's reply was lost.", { cause });
    const look = async (): Promise<T> => (await findCreated()) ?? Promise.reject(lost);
    // The service may still be at work on the request.
    const patience = { signal: context.signal, attempts: 3, when: (error: unknown) => error === lost };
    return retry(look, patience).catch(() => Promise.reject(lost));
  }
}
