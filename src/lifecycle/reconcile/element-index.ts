import type { Attribute } from "../../schema/attribute.js";
import type { Values } from "../../values/value.js";
import type { Blank, Comparison } from "./comparison.js";
import { hashColumns } from "./hash.js";

/** Elements of the right side that hash alike. */
export interface Bucket {
  readonly members: number[];
  /** Those before this one are all taken. */
  firstFree: number;
}

export interface ElementIndex {
  /** The left elements, those that say most first. */
  readonly order: number[];
  readonly candidates: (from: number) => Bucket[];
}

/** The elements of one side that have their blanks in the same places. */
interface Group {
  readonly columns: number[];
  readonly members: number[];
}

type Row = (string | undefined)[];

function groupsOf(rows: Row[]): Group[] {
  const groups = new Map<string, Group>();
  rows.forEach((row, at) => {
    let blanks = "";
    for (const hash of row) blanks += hash === undefined ? "_" : "x";
    const group = groups.get(blanks);
    if (group) group.members.push(at);
    else {
      groups.set(blanks, {
        columns: [...row.keys()].filter((column) => blanks[column] === "x"),
        members: [at],
      });
    }
  });
  return [...groups.values()].sort((a, b) => b.columns.length - a.columns.length);
}

/** Hashes each group on the right by the leaves that it shares with each group on the left. */
export function indexElements(
  element: Attribute,
  left: Values,
  right: Values,
  how: Comparison,
  loose: boolean,
): ElementIndex {
  const rowsOf = (values: Values, blank: Blank): Row[] =>
    values.map((value) => hashColumns(element, value, blank, loose));
  const [leftRows, rightRows] = [rowsOf(left, how.left), rowsOf(right, how.right)];
  const [leftGroups, rightGroups] = [groupsOf(leftRows), groupsOf(rightRows)];
  const candidates: Bucket[][] = left.map(() => []);

  for (const leftGroup of leftGroups) {
    for (const rightGroup of rightGroups) {
      const shared = leftGroup.columns.filter((column) => rightGroup.columns.includes(column));
      const keyOf = (row: Row | undefined): string => shared.map((column) => row?.[column]).join("\0");
      const table = new Map<string, Bucket>();
      for (const to of rightGroup.members) {
        const key = keyOf(rightRows[to]);
        const bucket = table.get(key);
        if (bucket) bucket.members.push(to);
        else table.set(key, { members: [to], firstFree: 0 });
      }
      for (const from of leftGroup.members) {
        const bucket = table.get(keyOf(leftRows[from]));
        if (bucket) candidates[from]?.push(bucket);
      }
    }
  }
  return {
    order: leftGroups.flatMap(({ members }) => members),
    candidates: (from) => candidates[from] ?? [],
  };
}
