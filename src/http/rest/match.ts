// Recognising an object in a list, although the service may have respelled its values.
import { getOwn, isRecord } from "../../values/record.js";
import type { Reader } from "../shape/shape.js";

/** Members of an object's JSON, by the service's names. */
export type Members = Readonly<Record<string, unknown>>;

const tidy = (value: unknown): string =>
  String(value)
    .trim()
    .toLowerCase()
    .replace(/^#|[/.]$/g, "");

function resembles(wanted: unknown, found: unknown): boolean {
  if (Array.isArray(wanted)) {
    return Array.isArray(found) && wanted.every((item) => found.some((other) => resembles(item, other)));
  }
  if (!isRecord(wanted)) return tidy(wanted) === tidy(found ?? "");
  // What a service does not show, such as a secret, cannot tell two objects apart.
  const shown = Object.keys(wanted).filter((name) => isRecord(found) && Object.hasOwn(found, name));
  return (
    isRecord(found) &&
    shown.every((name) => wanted[name] === undefined || resembles(wanted[name], found[name]))
  );
}

/** Whether an item shows some of these members, and agrees with all that it shows. */
export function isMatch(item: unknown, members: Members): boolean {
  const isShown = (name: string): boolean =>
    members[name] !== undefined && isRecord(item) && Object.hasOwn(item, name);
  return Object.keys(members).some(isShown) && resembles(members, item);
}

/**
 * Reads an object from a list, for a service that cannot be asked for one. It gives the item whose member `name`
 * is `value`, or else one where that differs only in letter case, or else `undefined`.
 *
 *     findItem(client.items("/secrets"), "name", state.name, json)
 */
export async function findItem<T>(
  items: AsyncIterable<unknown>,
  name: string,
  value: string | number | bigint,
  shape: Reader<T>,
): Promise<T | undefined> {
  let respelled: unknown;
  for await (const item of items) {
    const found = isRecord(item) ? getOwn(item, name) : undefined;
    // Passing over such items would make every object seem gone.
    if (found === undefined)
      throw new Error(`An item of the list has no ${name}, by which to find the object.`);
    if (String(found) === String(value)) return shape.read(item);
    if (String(found).toLowerCase() === String(value).toLowerCase()) respelled ??= item;
  }
  return respelled === undefined ? undefined : shape.read(respelled);
}
