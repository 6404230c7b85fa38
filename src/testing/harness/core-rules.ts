// The checks that Terraform makes of a provider's plans and results, written apart from the code they check.
import { type Attribute, entriesOf, isComputedOnly, nestedObject, typeOf } from "../../schema/attribute.js";
import { everyPart, forEachPart, partAt } from "../../schema/walk.js";
import { fingerprint, identical } from "../../values/fingerprint.js";
import type { Path, Report } from "../../values/path.js";
import { Unknown } from "../../values/unknown.js";
import { bare, Dynamic, elements, hasUnknown, isFields, isValues, type Value } from "../../values/value.js";

function sameOutline(left: Value, right: Value): boolean {
  if (isValues(left) && isValues(right)) return left.length === right.length;
  if (!isFields(left) || !isFields(right)) return false;
  return JSON.stringify(Object.keys(left).sort()) === JSON.stringify(Object.keys(right).sort());
}

/** What Terraform reports as "Provider produced invalid plan". */
export function checkPlan(
  attribute: Attribute,
  { config, prior, planned }: Record<"config" | "prior" | "planned", Value>,
  path: Path,
  report: Report,
): void {
  const is = (other: Value): boolean => identical(planned, other, typeOf(attribute));
  const unset = bare(config) === null;
  if (attribute.writeOnly) {
    if (bare(planned) !== null) report(path, "is write-only, but has a planned value");
  } else if (is(config) || (!unset && bare(prior) !== null && is(prior)) || isComputedOnly(attribute)) {
    return;
  } else if (unset) {
    if (!attribute.computed && attribute.default === undefined) {
      report(path, "is not configured or computed, but has a planned value");
    }
  } else if (!nestedObject(attribute) || !sameOutline(config, planned)) {
    report(path, "is planned as neither its configured value nor its prior one");
  } else if (attribute.kind !== "set") {
    forEachPart(attribute, planned, (child, part, step) =>
      checkPlan(
        child,
        { config: partAt(config, step), prior: partAt(prior, step), planned: part },
        [...path, step],
        report,
      ),
    );
  }
}

/** What Terraform reports as "inconsistent final plan" and "inconsistent result after apply". */
export function checkKept(
  attribute: Attribute,
  planned: Value,
  actual: Value,
  path: Path,
  report: Report,
): void {
  if (keeps(attribute, planned, actual)) return;
  if (attribute.kind === "set" || !sameOutline(planned, actual)) report(path, "is not what was planned");
  else {
    forEachPart(attribute, planned, (child, part, step) =>
      checkKept(child, part, partAt(actual, step), [...path, step], report),
    );
  }
}

function keeps(attribute: Attribute, planned: Value, actual: Value): boolean {
  if (bare(planned) === Unknown) return true;
  if (!hasUnknown(planned)) return identical(planned, actual, typeOf(attribute));
  if (planned instanceof Dynamic) return bare(actual) !== null;
  const { element, kind } = attribute;
  if (kind !== "set" || !element) {
    return (
      sameOutline(planned, actual) &&
      everyPart(attribute, planned, (child, part, step) => keeps(child, part, partAt(actual, step)))
    );
  }
  const [before, after] = [elements(planned), elements(actual)];
  // Only elements that agree in the attributes which all planned ones know can match.
  const sure = entriesOf(element).filter(([name]) => !before.some((item) => hasUnknown(partAt(item, name))));
  const keyOf = (item: Value): string =>
    sure.map(([name, child]) => fingerprint(partAt(item, name), typeOf(child))).join();
  const candidates = new Map<string, Value[]>();
  for (const item of after) candidates.set(keyOf(item), [...(candidates.get(keyOf(item)) ?? []), item]);
  const matches = before.map((item) =>
    (candidates.get(keyOf(item)) ?? []).filter((other) => keeps(element, item, other)),
  );
  const matched = new Set(matches.flat());
  return (
    isValues(actual) &&
    after.length <= before.length &&
    matches.every(({ length }) => length > 0) &&
    after.every((item) => matched.has(item))
  );
}

/** Where two values differ, for saying why a plan is not empty. */
export function differences(attribute: Attribute, left: Value, right: Value, path: Path = []): Path[] {
  if (identical(left, right, typeOf(attribute))) return [];
  if (attribute.kind === "set" || !sameOutline(left, right)) return [path];
  const paths: Path[] = [];
  forEachPart(attribute, left, (child, part, step) =>
    paths.push(...differences(child, part, partAt(right, step), [...path, step])),
  );
  return paths;
}
