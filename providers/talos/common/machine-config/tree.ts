import { resolve } from "./plain-scalars.js";

/** An unquoted YAML scalar. Whether `1.10` is text or a number depends on the field that holds it. */
export class Bare {
  constructor(readonly source: string) {}
}

export type Scalar = string | number | bigint | boolean | null;
export type Tree = Scalar | Bare | readonly Tree[] | Mapping;
export interface Mapping {
  readonly [key: string]: Tree | undefined;
}

export const isList = (tree: unknown): tree is readonly Tree[] => Array.isArray(tree);

export const isMapping = (tree: unknown): tree is Mapping =>
  typeof tree === "object" && tree !== null && !isList(tree) && !(tree instanceof Bare);

/** The value at a path of keys, never one inherited from `Object`. */
export function at(tree: Tree | undefined, ...path: readonly string[]): Tree | undefined {
  return path.reduce(
    (node, key) => (isMapping(node) && Object.hasOwn(node, key) ? node[key] : undefined),
    tree,
  );
}

export function entries(mapping: Mapping): [string, Tree][] {
  return Object.entries(mapping).filter((entry): entry is [string, Tree] => entry[1] !== undefined);
}

export function mapValues(mapping: Mapping, change: (value: Tree, key: string) => Tree | undefined): Mapping {
  const changed = entries(mapping).map(([key, value]) => [key, change(value, key)]);
  return Object.fromEntries(changed.filter(([, value]) => value !== undefined));
}

export function without(mapping: Mapping, key: string): Mapping {
  return mapValues(mapping, (value, name) => (name === key ? undefined : value));
}

/** A scalar as it was spelled. */
export function spelling(tree: Tree | undefined): string | undefined {
  if (tree instanceof Bare) return tree.source;
  return tree === undefined || typeof tree === "object" ? undefined : String(tree);
}

/** Changes every scalar of a tree. */
export function mapScalars(tree: Tree, change: (scalar: Scalar | Bare) => Tree): Tree {
  if (isList(tree)) return tree.map((item) => mapScalars(item, change));
  return isMapping(tree) ? mapValues(tree, (value) => mapScalars(value, change)) : change(tree);
}

/** Gives every unquoted scalar the type it has where no field says otherwise. */
export function resolveAll(tree: Tree): Tree {
  return mapScalars(tree, (scalar) => (scalar instanceof Bare ? resolve(scalar.source).value : scalar));
}
