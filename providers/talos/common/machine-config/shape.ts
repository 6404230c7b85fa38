import type { Tree } from "./tree.js";

/**
 * How Talos types one field of a machine configuration. The type decides what an unquoted scalar
 * means, whether an empty value is written, and how a patch merges.
 */
export type Shape = Kind & {
  /** Written in place of an absent or empty value, which is otherwise left out. */
  readonly fallback?: Tree;
  /** A patch takes the place of the old value instead of merging with it. */
  readonly replaced?: boolean;
  /** Most sections are written even as `{}`, and most flags even as `false`. This one is not. */
  readonly droppedWhenEmpty?: boolean;
};

type Kind =
  | { readonly kind: "text" | "integer" | "flag" | "free" | "verbatim" }
  | { readonly kind: "list"; readonly of: Shape; readonly keys: readonly string[] }
  | { readonly kind: "map"; readonly of: Shape }
  | { readonly kind: "section"; readonly fields: Fields; readonly others?: Shape }
  | { readonly kind: "custom"; readonly read: (value: Tree) => Tree | undefined; readonly expected: string };

type Fields = Readonly<Record<string, Shape>>;

export const text: Shape = { kind: "text" };
export const integer: Shape = { kind: "integer" };
export const flag: Shape = { kind: "flag" };
/** Any YAML, such as an embedded Kubernetes object. */
export const free: Shape = { kind: "free" };
/** A field whose type is not known here. It is passed on as spelled, for the node to read. */
export const verbatim: Shape = { kind: "verbatim" };

/** A patch appends to a list, or merges with the element that has the same value under one of `keys`. */
export const list = (of: Shape, ...keys: string[]): Shape => ({ kind: "list", of, keys });
export const map = (of: Shape): Shape => ({ kind: "map", of });
export const section = (fields: Fields): Shape => ({ kind: "section", fields });
export const openSection = (fields: Fields): Shape => ({ kind: "section", fields, others: verbatim });
export const custom = (expected: string, read: (value: Tree) => Tree | undefined): Shape => ({
  kind: "custom",
  expected,
  read,
});

export const always = (shape: Shape, fallback: Tree): Shape => ({ ...shape, fallback });
export const replaced = (shape: Shape): Shape => ({ ...shape, replaced: true });

export const texts = list(text);
export const textMap = map(text);
export const keptText = always(text, "");
export const keptTexts = always(texts, []);
export const keptInteger = always(integer, 0);
export const keyPair = replaced(section({ crt: keptText, key: keptText }));

/** The shape of what a mapping holds under a key, if it may hold that key. */
export function shapeAt(shape: Shape, key: string): Shape | undefined {
  if (shape.kind === "section") return Object.hasOwn(shape.fields, key) ? shape.fields[key] : shape.others;
  if (shape.kind === "map") return shape.of;
  return shape.kind === "free" || shape.kind === "verbatim" ? { kind: shape.kind } : undefined;
}
