import type { Attribute } from "../../schema/attribute.js";
import type { Values } from "../../values/value.js";
import type { Comparison } from "./comparison.js";
import { type Bucket, indexElements } from "./element-index.js";

/** For each left element, the index of its partner on the right. */
export type Pairs = (number | undefined)[];

/**
 * Pairs as many elements that `fits` accepts as can be, preferring those that are spelled alike.
 * Candidates are found by hash. Only a custom `equals` makes the elements that it alone tells apart be searched.
 */
export function matchBy(
  fits: (from: number, to: number) => boolean,
  element: Attribute,
  left: Values,
  right: Values,
  how: Comparison,
): Pairs {
  const pairs: Pairs = left.map(() => undefined);
  const owners: Pairs = right.map(() => undefined);
  let missing = Math.min(left.length, right.length);
  if (missing === 0) return pairs;
  const link = (from: number, to: number): true => {
    pairs[from] = to;
    owners[to] = from;
    return true;
  };
  const takeFree = (from: number, candidates: Bucket): boolean => {
    const { members } = candidates;
    while (
      candidates.firstFree < members.length &&
      owners[members[candidates.firstFree] as number] !== undefined
    ) {
      candidates.firstFree++;
    }
    for (let at = candidates.firstFree; at < members.length; at++) {
      const to = members[at] as number;
      if (owners[to] === undefined && fits(from, to)) return link(from, to);
    }
    return false;
  };

  const strict = indexElements(element, left, right, how, false);
  for (const from of strict.order)
    if (strict.candidates(from).some((bucket) => takeFree(from, bucket))) missing--;
  if (missing === 0) return pairs;

  // An element with blanks may have taken the only partner of another, and can then move on to a different one.
  const loose = indexElements(element, left, right, how, true);
  const visited = new Set<number>();
  const displace = (from: number): boolean => {
    const candidates = loose.candidates(from);
    if (candidates.some((bucket) => takeFree(from, bucket))) return true;
    const taken = candidates
      .flatMap(({ members }) => members)
      .filter((to) => !visited.has(to) && fits(from, to));
    for (const to of taken) visited.add(to);
    return taken.some((to) => displace(owners[to] as number) && link(from, to));
  };
  for (const from of loose.order) {
    if (missing === 0 || pairs[from] !== undefined || !displace(from)) continue;
    missing--;
    visited.clear();
  }
  return pairs;
}
