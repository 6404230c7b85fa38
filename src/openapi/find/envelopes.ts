// Finding the object, or the list of them, inside what a service wraps it in.
import { propertyOf, type Schema, schemaOf } from "../read/schema.js";
import { singular, snakeCase } from "./names.js";

const wrappers = /^(data|results?|items?|payload|response|values?|records|entries|content|elements)$/;
const remarks =
  /^(meta(data)?|links?|status|success|ok|code|errors?|warnings?|messages?|request_id|result_info|included|actions?)$/;

/** The object in a body or a reply, and the member that it is in, if any. */
export function unwrap(
  outer: Schema | undefined,
  noun: string,
): { schema: Schema | undefined; within?: string } {
  const names = [...(outer?.properties.keys() ?? [])];
  const isObject = (name: string): boolean => Boolean(propertyOf(outer, name)?.properties.size);
  const others = names.filter((name) => !remarks.test(snakeCase(name)));
  const own = names.find(
    (name) => snakeCase(name) === noun && isObject(name) && !names.includes("id") && !names.includes("name"),
  );
  const [sole = ""] = others.length === 1 ? others : [];
  const within =
    own ??
    (isObject(sole) &&
    (wrappers.test(sole) || noun.endsWith(snakeCase(sole)) || propertyOf(outer, sole)?.properties.has("id"))
      ? sole
      : undefined);
  return within === undefined ? { schema: outer } : { schema: propertyOf(outer, within), within };
}

/** The objects in a reply that is a list, and their place in it. With `bare`, only an array is a list. */
export function itemsOf(
  reply: Schema | undefined,
  { bare = false } = {},
  depth = 0,
): { item: Schema; place: string[] } | undefined {
  if (reply?.kind === "array") {
    const item = schemaOf(reply.element);
    return item.properties.size > 0 ? { item, place: [] } : undefined;
  }
  // An object with an ID of its own is one thing that has a list, and not a page.
  if (!reply || bare || depth > 1 || reply.properties.has("id") || reply.properties.has("name"))
    return undefined;
  const lists = [...reply.properties.keys()]
    .filter(
      (name) => !remarks.test(snakeCase(name)) || singular(name) === "message" || singular(name) === "action",
    )
    .flatMap((name) => {
      const inner = itemsOf(
        propertyOf(reply, name),
        { bare: !/^(data|result|_embedded)$/.test(name) },
        depth + 1,
      );
      return inner ? [{ item: inner.item, place: [name, ...inner.place] }] : [];
    });
  return lists.length === 1 ? lists[0] : lists.find(({ place }) => wrappers.test(place[0] ?? ""));
}
