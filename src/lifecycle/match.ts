import type { Attribute } from "../schema/attribute.js";
import type { Value, Values } from "../values/value.js";
import { type Comparison, equivalent } from "./compare.js";
import { hashColumns } from "./hash.js";

/** For each left element, the index of its partner on the right. */
export type Pairs = (number | undefined)[];

/**
 * Pairs as many equivalent elements as can be, preferring those that are spelled alike.
 * Candidates are found by hash. Only a custom `equals` makes the elements that it alone tells apart be searched.
 */
export function matchElements(element: Attribute, left: Values, right: Values, how: Comparison): Pairs {
  const pairs: Pairs = left.map(() => undefined);
  const owners: Pairs = right.map(() => undefined);
  let missing = Math.min(left.length, right.length);
  if (missing === 0) return pairs;
  const fits = (from: number, to: number): boolean =>
    equivalent(element, left[from] ?? null, right[to] ?? null, how);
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

  const strict = index(element, left, right, how, false);
  for (const from of strict.order) if (takeFree(from, strict.candidates(from))) missing--;
  if (missing === 0) return pairs;

  // An element with blanks may have taken the only partner of another, and can then move on to a different one.
  const loose = index(element, left, right, how, true);
  const visited = new Set<number>();
  const displace = (from: number): boolean => {
    const candidates = loose.candidates(from);
    if (takeFree(from, candidates)) return true;
    const taken = candidates.members.filter((to) => !visited.has(to) && fits(from, to));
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

interface Bucket {
  readonly members: number[];
  firstFree: number;
}

interface Index {
  /** The left elements, those that say most first. */
  readonly order: number[];
  readonly candidates: (from: number) => Bucket;
}

/** Hashes the right side once for each combination of leaves that left elements speak of. */
function index(element: Attribute, left: Values, right: Values, how: Comparison, loose: boolean): Index {
  const rows = (values: Values, blank: Comparison["left"]): (string | undefined)[][] =>
    values.map((value: Value) => hashColumns(element, value, blank, loose));
  const leftRows = rows(left, how.left);
  const rightRows = rows(right, how.right);
  const usable = (leftRows[0] ?? []).flatMap((_hash, column) =>
    rightRows.every((row) => row[column] !== undefined) ? column : [],
  );
  const columnsOf = leftRows.map((row) => usable.filter((column) => row[column] !== undefined));
  const keyOf = (row: (string | undefined)[] | undefined, columns: number[]): string =>
    columns.map((column) => row?.[column]).join("\0");
  const tables = new Map<string, Map<string, Bucket>>();

  const tableFor = (columns: number[]): Map<string, Bucket> => {
    const known = tables.get(columns.join());
    if (known) return known;
    const table = new Map<string, Bucket>();
    rightRows.forEach((row, to) => {
      const key = keyOf(row, columns);
      const bucket = table.get(key);
      if (bucket) bucket.members.push(to);
      else table.set(key, { members: [to], firstFree: 0 });
    });
    tables.set(columns.join(), table);
    return table;
  };
  const columnsAt = (from: number): number[] => columnsOf[from] ?? [];
  return {
    order: left.map((_value, from) => from).sort((a, b) => columnsAt(b).length - columnsAt(a).length),
    candidates: (from) =>
      tableFor(columnsAt(from)).get(keyOf(leftRows[from], columnsAt(from))) ?? { members: [], firstFree: 0 },
  };
}
