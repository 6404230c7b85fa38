import type { Attribute } from "../../schema/attribute.js";
import { childAt } from "../../schema/walk.js";
import { Unknown } from "../../values/unknown.js";
import { field, type Values } from "../../values/value.js";
import { equivalent, matchElements } from "./compare.js";
import { type Comparison, noBlanks } from "./comparison.js";
import type { Pairs } from "./match.js";

/** Pairs elements of a list or set: by key if there is one, else by content under each comparison in turn. */
export function pairElements(
  collection: Attribute,
  left: Values,
  right: Values,
  ...comparisons: Comparison[]
): Pairs {
  const { element, key, kind } = collection;
  const pairs: Pairs = left.map(() => undefined);
  if (!element) return pairs;
  const keyAttribute = key === undefined ? undefined : childAt(element, key);
  // A handler's result may leave the key out, like anything else that is in the plan.
  if (key !== undefined && keyAttribute && right.every((item) => field(item, key) !== Unknown)) {
    const keys = (items: Values): Values => items.map((item) => field(item, key));
    return matchElements(keyAttribute, keys(left), keys(right), { left: noBlanks, right: noBlanks });
  }

  for (const how of comparisons) {
    if (kind === "list") {
      pairInPlace(pairs, right.length, (at) => equivalent(element, left[at] ?? null, right[at] ?? null, how));
    }
    const [lefts, rights] = leftovers(pairs, right.length);
    const pick = (items: Values, indexes: number[]): Values => indexes.map((at) => items[at] ?? null);
    matchElements(element, pick(left, lefts), pick(right, rights), how).forEach((to, from) => {
      if (to !== undefined) pairs[lefts[from] as number] = rights[to];
    });
  }
  return pairs;
}

/** Pairs what is left of two lists by position. */
export function pairInPlace(
  pairs: Pairs,
  rightLength: number,
  fits: (at: number) => boolean = () => true,
): void {
  for (const at of leftovers(pairs, rightLength)[1]) {
    if (at < pairs.length && pairs[at] === undefined && fits(at)) pairs[at] = at;
  }
}

/** The indexes on each side that have no partner. */
export function leftovers(pairs: Pairs, rightLength: number): [number[], number[]] {
  const taken = new Uint8Array(rightLength);
  const lefts: number[] = [];
  const rights: number[] = [];
  pairs.forEach((to, from) => {
    if (to === undefined) lefts.push(from);
    else taken[to] = 1;
  });
  for (let to = 0; to < rightLength; to++) if (!taken[to]) rights.push(to);
  return [lefts, rights];
}
