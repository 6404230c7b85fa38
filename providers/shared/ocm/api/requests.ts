import type { Reader } from "terrasmith/http";
import type { RequestContext } from "./connection.js";

/** The parameters of a search. An empty one is left out. */
export type Query = Readonly<Record<string, string | undefined>>;

/** Text as a literal in a search. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** Every item of a collection. */
export async function list<T>(
  { client }: RequestContext,
  path: string,
  item: Reader<T>,
  search: Query = {},
): Promise<T[]> {
  const query = Object.fromEntries(Object.entries(search).filter(([, value]) => value));
  const items: T[] = [];
  for await (const one of client.items(path, { shape: item, query })) items.push(one);
  return items;
}
