// Takes in what handlers return, and makes of it a state that Terraform will accept.
import type { Definition } from "../../define/definitions.js";
import {
  type Attribute,
  holdsComputed,
  holdsSecret,
  isComputedOnly,
  isSecret,
  typeOf,
} from "../../schema/attribute.js";
import { defaultOf, fallbackOf } from "../../schema/defaults.js";
import { fromHandler } from "../../schema/from-handler.js";
import { childAt, mapParts, shownStep } from "../../schema/walk.js";
import { distinct } from "../../values/fingerprint.js";
import { formatPath, type Path, type Report } from "../../values/path.js";
import { toPlain } from "../../values/plain.js";
import { Unknown } from "../../values/unknown.js";
import { bare, Dynamic, hasUnknown, isValues, type Value } from "../../values/value.js";
import type { Call } from "../runtime/call.js";
import { bugNotice, type Diagnostic } from "../runtime/diagnostics.js";
import { type Mismatch, type Settlement, settle } from "./settle.js";

/** Reports what is wrong with a handler's result, as a bug in the provider. */
export function resultProblem(
  call: Call,
  { name }: Definition,
  handler: string,
  severity: Diagnostic["severity"] = "error",
): Report {
  return (path, problem) => {
    const summary = `In what ${handler} of ${name} returned, ${formatPath(path) || "the result"} ${problem}`;
    call.diagnostics.push({ severity, summary, detail: bugNotice, path, providerBug: true });
  };
}

/** What `create` or `update` learned. What it left out is not said. */
export function takeLearned(root: Attribute, result: unknown, report: Report): Value {
  const ignores = (attribute: Attribute): boolean =>
    attribute.writeOnly || attribute.local || (attribute.unreadable && !holdsComputed(attribute));
  return fromHandler(root, result ?? {}, [], { report, omitted: Unknown, ignores });
}

/** The whole object, as `read` found it. What it left out is null, but what it cannot know is not said. */
export function takeWhole(root: Attribute, result: unknown, report: Report): Value {
  const ignores = ({ writeOnly, local, unreadable }: Attribute): boolean => writeOnly || local || unreadable;
  const keeps = ({ keepIfOmitted }: Attribute): boolean => keepIfOmitted;
  return fromHandler(root, result, [], { report, omitted: null, ignores, keeps });
}

/** Lays a report over what Terraform expects, and lists where the two really differ. See `settle`. */
export function overlay(
  root: Attribute,
  expected: Value,
  reported: Value,
  how: Omit<Settlement, "mismatches">,
): { value: Value; mismatches: Mismatch[] } {
  const settlement: Settlement = { ...how, mismatches: [] };
  return { value: settle(root, expected, reported, [], settlement), mismatches: settlement.mismatches };
}

/** Stored state, brought up to what the service now has. */
export function refreshed(root: Attribute, state: Value, reported: Value): Value {
  return complete(
    root,
    overlay(root, state, reported, { winner: "reported", refreshing: true }).value,
    () => {},
  );
}

/**
 * Replaces every unknown with null, since a state can hold none. `missing` is given for a handler's final
 * result: fallbacks are then filled in, and it is told of each attribute that still lacks a value.
 */
export function complete(
  attribute: Attribute,
  value: Value,
  missing?: (path: Path, attribute: Attribute) => void,
  path: Path = [],
  insideComputed = false,
): Value {
  if (!hasUnknown(value)) return value;
  if (bare(value) === Unknown || value instanceof Dynamic) {
    if (missing && attribute.fallback !== undefined) return fallbackOf(attribute);
    const needed = (attribute.computed || (insideComputed && !attribute.optional)) && !attribute.nullable;
    if (needed) missing?.(path, attribute);
    if (attribute.local) return defaultOf(attribute);
    return fromHandler(attribute, null, path, { report: () => {}, omitted: null });
  }
  const completed = mapParts(attribute, value, (child, part, step) =>
    complete(
      child,
      part,
      missing,
      [...path, shownStep(attribute, step)],
      insideComputed || isComputedOnly(attribute),
    ),
  );
  const { element, kind } = attribute;
  return kind === "set" && element && isValues(completed)
    ? distinct(completed, typeOf(element), () => false)
    : completed;
}

export const noValue = "has no value, although it is computed and not nullable()";

/** Words a difference between the plan and the service, with both values unless they are secret. */
export function describeMismatch(
  call: Call,
  root: Attribute,
  mismatch: Mismatch,
): Pick<Diagnostic, "summary" | "detail" | "path"> {
  const { path, expected, reported } = mismatch;
  const show = (value: Value): string => showValue(call, root, path, value);
  return {
    summary: `The service has another value for ${formatPath(path)} than was planned`,
    detail: touchesSecret(root, path)
      ? "The values are sensitive."
      : `Planned: ${show(expected)}\nActual:  ${show(reported)}`,
    path,
  };
}

/** A value for a message. Masking passes over very short secrets, so none is printed in the first place. */
export function showValue(call: Call, root: Attribute, path: Path, value: Value): string {
  if (value !== null && touchesSecret(root, path)) return "a sensitive value";
  const printable = (_key: string, item: unknown): unknown =>
    typeof item === "string" || typeof item === "bigint" ? call.mask(String(item)) : item;
  const text = JSON.stringify(toPlain(value), printable) ?? "null";
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}

function touchesSecret(attribute: Attribute | undefined, [step, ...rest]: Path): boolean {
  if (!attribute) return false;
  return step === undefined
    ? holdsSecret(attribute)
    : isSecret(attribute) || touchesSecret(childAt(attribute, step), rest);
}
