import { t } from "terrasmith";

export const search = t
  .string()
  .optional()
  .describe("A filter in the manner of SQL's `WHERE`, over the API's field names, such as `id like 'a%'`.");

export const order = t
  .string()
  .optional()
  .describe("A sort order in the manner of SQL's `ORDER BY`, such as `id desc`.");

export function searchResult<T>(items: T[]): { items: T[]; item: T | undefined } {
  return { items, item: items.length === 1 ? items[0] : undefined };
}
