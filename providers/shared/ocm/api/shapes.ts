// The shapes that OCM's objects share.
import { shape } from "terrasmith/http";

/** An object's id, without which it could never be found again. */
export const id = shape.string().transform((text) => {
  if (text === "") throw new Error("an id is empty.");
  return text;
});

/** Text that OCM leaves out when it is empty. */
export const text = shape.string().default("");

/** Text for which empty means absent. */
export const someText = text.transform((given) => given || undefined);

/** Gives an object's id. */
export const idOnly = shape.object({ id }).transform((object) => object.id);

/** For a reply of which nothing is used. It is still OCM's only if it is an object, or empty. */
export const unread = { shape: shape.object({}).optional() };
