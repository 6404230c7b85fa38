import { distinct } from "../values/fingerprint.js";
import { ExactNumber, toBigInt } from "../values/number.js";
import type { Path, Report } from "../values/path.js";
import { Unknown } from "../values/unknown.js";
import { bare, elements, field, hasUnknown, isNumber, isValues, type Value } from "../values/value.js";
import { type Attribute, entriesOf, isComputedOnly, typeOf } from "./attribute.js";
import { holdsDefault, withDefaults } from "./defaults.js";
import { inShape, toHandler } from "./to-handler.js";
import { childAt, forEachPart, shownStep } from "./walk.js";

export interface Findings {
  readonly problem: Report;
  /** A rule across attributes, whose description is a whole clause. */
  readonly brokenRule: Report;
  /** Told of every attribute that the configuration sets, or may set. */
  readonly set?: (attribute: Attribute, path: Path, value: Value) => void;
}

/** Checks a configured value as far as it is known. Returns whether it is acceptable. */
export function validate(attribute: Attribute, given: Value, path: Path, findings: Findings): boolean {
  const value = bare(given);
  if (value === null) {
    if (attribute.optional || attribute.nullable || attribute.computed) return true;
    findings.problem(path, attribute.block ? "is a required block" : "must have a value, but is null");
    return false;
  }
  if (isSet(attribute, value) !== false) findings.set?.(attribute, path, value);
  if (value === Unknown) return true;

  let acceptable = true;
  const refuse: Report = (at, problem) => {
    acceptable = false;
    findings.problem(at, problem);
  };
  if (isComputedOnly(attribute)) refuse(path, "is set by the provider, and cannot be configured");
  if (isNumber(value)) checkNumber(attribute, value, path, refuse);
  const { shape } = attribute;
  const inner = shape ? inShape(shape, value, path, refuse) : value;
  if (shape && !validate(shape, inner, path, findings)) acceptable = false;
  forEachPart(attribute, value, (child, part, step) => {
    if (!validate(child, part, [...path, shownStep(attribute, step)], findings)) acceptable = false;
  });
  if (acceptable) checkDistinct(attribute, value, path, refuse);

  for (const rule of attribute.rules) {
    const isSetByName = rule.names.map((name) =>
      isSet(childAt(shape ?? attribute, name), field(inner, name)),
    );
    if (!rule.broken(isSetByName)) continue;
    const blamed = rule.names[isSetByName.indexOf(true)];
    findings.brokenRule(blamed === undefined ? path : [...path, blamed], rule.description);
    acceptable = false;
  }

  // A check may rely on its value's type, so it runs only when everything inside has passed.
  if (!acceptable || attribute.checks.length === 0 || hasUnknown(value)) return acceptable;
  const plain = toHandler(attribute, value) as never;
  for (const { test } of attribute.checks) {
    const problem = test(plain);
    if (problem !== undefined) refuse(path, problem);
  }
  return acceptable;
}

/** Undefined while unknown. Blocks that can repeat are never null, so they count as set when there is one. */
function isSet(attribute: Attribute | undefined, given: Value): boolean | undefined {
  const value = bare(given);
  if (value === Unknown) return undefined;
  if (attribute?.block === "group") {
    const parts = entriesOf(attribute).map(([name, child]) => isSet(child, field(value, name)));
    return parts.includes(true) || (parts.includes(undefined) ? undefined : false);
  }
  if (attribute?.block && attribute.element) return Object.keys(value ?? {}).length > 0;
  return value !== null;
}

function checkNumber({ kind }: Attribute, value: number | ExactNumber, path: Path, refuse: Report): void {
  if (Number.isSafeInteger(value)) return;
  const whole = toBigInt(value);
  const isRounded = (exact: bigint): boolean =>
    !Number.isFinite(Number(value)) || BigInt(Number(value)) !== exact;
  if (kind !== "number" && whole === undefined) {
    refuse(path, "must be a whole number");
  } else if (
    kind === "integer" ||
    (kind === "number" && whole !== undefined && value instanceof ExactNumber && isRounded(whole))
  ) {
    refuse(path, `is too large to be held exactly; the limit is ${Number.MAX_SAFE_INTEGER}`);
  }
}

function checkDistinct(attribute: Attribute, value: Value, path: Path, refuse: Report): void {
  const { element, key } = attribute;
  if (!element || !isValues(value)) return;
  const keyAttribute = key === undefined ? undefined : childAt(element, key);
  if (key !== undefined && keyAttribute) {
    const keys = value.map((item) => withDefaults(keyAttribute, field(item, key)));
    if (distinct(keys, typeOf(keyAttribute), hasUnknown).length < keys.length) {
      refuse(path, `has two elements with the same ${key}`);
    }
  } else if (attribute.kind === "set" && holdsDefault(element)) {
    const filled = elements(withDefaults(attribute, value));
    if (distinct(filled, typeOf(element), hasUnknown).length < filled.length) {
      refuse(path, "has two elements that are the same once their defaults are filled in");
    }
  }
}
