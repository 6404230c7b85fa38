import { type Attribute, holdsComputed, isComputedOnly, isPrimitive } from "../../schema/attribute.js";
import { fallbackOf } from "../../schema/defaults.js";
import { childAt, mapParts, partAt, shownStep } from "../../schema/walk.js";
import type { Path } from "../../values/path.js";
import { getOwn, mapRecord } from "../../values/record.js";
import { Unknown } from "../../values/unknown.js";
import { bare, type Fields, isFields, isValues, type Value, type Values } from "../../values/value.js";
import { declaredEqual, equivalent, matchElements, sameKeys } from "./compare.js";
import { type Blank, type Comparison, isOpenChoice } from "./comparison.js";
import type { Pairs } from "./match.js";
import { leftovers, pairElements, pairInPlace } from "./pair.js";

/** A place where the service has another value than was expected. */
export interface Mismatch {
  readonly path: Path;
  readonly expected: Value;
  readonly reported: Value;
}

export interface Settlement {
  /** Whose value stands where the two really differ. */
  readonly winner: "expected" | "reported";
  /** Whether `expected` is stored state, whose computed values are free to change. */
  readonly refreshing: boolean;
  readonly mismatches: Mismatch[];
}

const isOmitted: Blank = (_attribute, value) => value === Unknown;
const withBlanks: Comparison = { left: isOmitted, right: isOmitted };
// An object that holds nothing the service can show is not missing when the service shows none.
const ignoringCarried: Comparison = {
  left: (attribute, value) =>
    attribute.local || (attribute.unreadable && !attribute.computed) || isOmitted(attribute, value),
  right: isOmitted,
};
const ignoringComputedOnly: Comparison = {
  left: (attribute, value) => isComputedOnly(attribute) || isOmitted(attribute, value),
  right: isOmitted,
};

/**
 * Lays a handler's result over the plan, or over the state in a refresh. A value that means the same keeps its
 * expected spelling, which Terraform requires. Unknown in `reported` stands for "left out", and in `expected`
 * for "to be learned". Each real difference is added to `mismatches`, and `winner` says whose value stands.
 */
export function settle(
  attribute: Attribute,
  expected: Value,
  reported: Value,
  path: Path,
  settlement: Settlement,
): Value {
  if (reported === Unknown) {
    const fallsBack = settlement.refreshing && expected === null && attribute.fallback !== undefined;
    return fallsBack ? fallbackOf(attribute) : expected;
  }
  if (bare(expected) === Unknown) return reported ?? Unknown;
  // Terraform wants the planned value back, so the service's choice shows from the next refresh.
  if (!settlement.refreshing && isOpenChoice(attribute, expected)) return expected;
  // A reply that has nothing for what the service gives only once does not take it away.
  if (attribute.unreadable && (reported === null || reported === "")) return expected;
  // Null is a spelling worth keeping only where a configuration could have chosen it.
  if (settlement.refreshing && expected === null && (!attribute.optional || attribute.computed)) {
    return reported;
  }
  if (
    expected === reported ||
    (expected !== null && reported !== null && declaredEqual(attribute, expected, reported))
  ) {
    return expected;
  }

  const differ = (): void => {
    settlement.mismatches.push({ path, expected, reported });
  };
  if (isValues(expected) && isValues(reported) && attribute.element) {
    return settleElements(attribute, attribute.element, expected, reported, path, settlement, differ);
  }
  if (isFields(expected) && isFields(reported) && attribute.kind === "map" && !sameKeys(expected, reported)) {
    differ();
    return settleEntries(attribute, expected, reported, path, settlement);
  }
  if ((isFields(expected) && isFields(reported)) || (isValues(expected) && isValues(reported))) {
    return mapParts(attribute, expected, (child, part, step) =>
      settle(child, part, partAt(reported, step), [...path, step], settlement),
    );
  }
  if (equivalent(attribute, expected, reported, ignoringCarried)) return expected;
  differ();
  return settlement.winner === "expected" ? expected : reported;
}

/** Settles a map whose keys differ. The winner's keys stand. */
function settleEntries(
  map: Attribute,
  expected: Fields,
  reported: Fields,
  path: Path,
  settlement: Settlement,
): Value {
  return mapRecord(settlement.winner === "expected" ? expected : reported, (own, key) => {
    const [element, left, right] = [childAt(map, key), getOwn(expected, key), getOwn(reported, key)];
    return element && left !== undefined && right !== undefined
      ? settle(element, left, right, [...path, key], settlement)
      : own;
  });
}

/** Settles a list or set element by element, so that each keeps its spelling and what cannot be read. */
function settleElements(
  collection: Attribute,
  element: Attribute,
  expected: Values,
  reported: Values,
  path: Path,
  settlement: Settlement,
  differ: () => void,
): Value {
  const pairs = pairWithReport(collection, element, expected, reported, settlement);
  const [missing, extra] = leftovers(pairs, reported.length);
  const reordered = collection.kind === "list" && pairs.some((to, from) => to !== from);
  if (missing.length > 0 || extra.length > 0 || reordered) differ();

  const settled = expected.map((item, from) => {
    const to = pairs[from];
    return to === undefined
      ? item
      : settle(element, item, reported[to] ?? null, [...path, shownStep(collection, from)], settlement);
  });
  if (settlement.winner === "expected") return settled;
  const inReportedOrder: Value[][] = reported.map(() => []);
  for (const [from, to] of pairs.entries())
    if (to !== undefined) inReportedOrder[to]?.push(settled[from] ?? null);
  return inReportedOrder.flatMap((items, to) => (items.length > 0 ? items : [reported[to] ?? null]));
}

/** Finds, for each expected element, the reported one that is the same thing, though perhaps changed. */
function pairWithReport(
  collection: Attribute,
  element: Attribute,
  expected: Values,
  reported: Values,
  { refreshing }: Settlement,
): Pairs {
  const isList = collection.kind === "list";
  const comparisons =
    refreshing && holdsComputed(element) ? [withBlanks, ignoringComputedOnly] : [withBlanks];
  const pairs =
    isList && isPrimitive(element)
      ? expected.map(() => undefined)
      : pairElements(collection, expected, reported, ...comparisons);
  if (collection.key !== undefined) return pairs;

  // What is left over was most likely changed by the service, and still has values to give or carry.
  if (isList) pairInPlace(pairs, reported.length);
  else shareReported(element, expected, reported, pairs);
  const [[from, ...moreFrom], [to, ...moreTo]] = leftovers(pairs, reported.length);
  if (from !== undefined && to !== undefined && moreFrom.length + moreTo.length === 0) pairs[from] = to;
  return pairs;
}

/** Two spellings of one element, such as "a" and "A", are a single element to the service. */
function shareReported(element: Attribute, expected: Values, reported: Values, pairs: Pairs): void {
  const [missing] = leftovers(pairs, reported.length);
  const found = matchElements(
    element,
    missing.map((from) => expected[from] ?? null),
    reported,
    withBlanks,
  );
  missing.forEach((from, at) => {
    pairs[from] = found[at];
  });
  if (found.some((to) => to !== undefined)) shareReported(element, expected, reported, pairs);
}
