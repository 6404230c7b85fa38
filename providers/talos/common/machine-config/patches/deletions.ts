import { type Shape, shapeAt } from "../shapes/shape.js";
import {
  at,
  entries,
  isList,
  isMapping,
  type Mapping,
  mapValues,
  spelling,
  type Tree,
  without,
} from "../tree.js";

/** One `$patch: delete`: of the key at `path`, or of the element of that list whose `key` has `value`. */
export interface Deletion {
  readonly path: readonly string[];
  readonly element?: { readonly key: string; readonly value: string | undefined };
}

export const isDeletion = (tree: Tree): boolean => spelling(at(tree, "$patch")) === "delete";

/** Takes the deletions out of a patch document, along with the mappings and lists that held nothing else. */
export function splitDeletions(document: Mapping): { rest: Mapping; deletions: Deletion[] } {
  const deletions: Deletion[] = [];

  function sift(tree: Tree, path: readonly string[]): Tree | undefined {
    if (isDeletion(tree)) {
      deletions.push({ path });
      return undefined;
    }
    if (isList(tree)) {
      const rest = tree.filter((item) => !siftElement(item, path));
      return rest.length === 0 && tree.length > 0 ? undefined : rest;
    }
    if (!isMapping(tree) || entries(tree).length === 0) return tree;
    const rest = mapValues(tree, (value, key) => sift(value, [...path, key]));
    return entries(rest).length === 0 ? undefined : rest;
  }

  function siftElement(item: Tree, path: readonly string[]): boolean {
    if (!isMapping(item) || !isDeletion(item)) {
      const before = deletions.length;
      sift(item, path);
      if (deletions.length === before) return false;
      throw new Error(`$patch: delete cannot reach inside an element of ${path.join(".")}`);
    }
    const [selector] = entries(without(item, "$patch"));
    if (!selector) throw new Error(`$patch: delete in ${path.join(".")} needs a key that names the element`);
    deletions.push({ path, element: { key: selector[0], value: spelling(selector[1]) } });
    return true;
  }

  return { rest: mapValues(document, (value, key) => sift(value, [key])), deletions };
}

/** Removes what a deletion names. As in Talos, it is an error if that is not there. */
export function applyDeletion(document: Mapping, shape: Shape, { path, element }: Deletion): Mapping {
  const missing = (): Error => new Error(`${path.join(".")} has nothing that matches its $patch: delete`);

  function remove(
    tree: Tree | undefined,
    outer: Shape | undefined,
    [key = "", ...rest]: readonly string[],
  ): Mapping {
    const inner = outer && shapeAt(outer, key);
    if (!isMapping(tree) || !inner) throw missing();
    const value = at(tree, key);
    // A group exists even when nothing in it is set.
    const inside = inner.kind === "section" && !inner.optional ? (value ?? {}) : value;
    if (rest.length > 0) return { ...tree, [key]: remove(inside, inner, rest) };
    if (!element) {
      // A setting exists even when unset; an entry of a map does not.
      if (value === undefined && outer.kind !== "section") throw missing();
      return without(tree, key);
    }
    const items = isList(value) ? value : [];
    const index = items.findIndex((item) => spelling(at(item, element.key)) === element.value);
    if (index < 0) throw missing();
    return { ...tree, [key]: items.toSpliced(index, 1) };
  }

  return remove(document, shape, path);
}
