import { throwProblem } from "../values/path.js";
import { bare, type Value } from "../values/value.js";
import { type Attribute, anywhere, memoize } from "./attribute.js";
import { fromHandler } from "./from-handler.js";
import { mapParts } from "./walk.js";

export const holdsDefault: (attribute: Attribute) => boolean = anywhere(
  (attribute) => attribute.default !== undefined,
);

const convertedDefault = memoize((attribute) =>
  fillParts(
    attribute,
    fromHandler(attribute, attribute.default, [], { report: throwProblem, omitted: null }),
  ),
);

/** Null if there is none. */
export function defaultOf(attribute: Attribute): Value {
  return attribute.default === undefined ? null : convertedDefault(attribute);
}

/** What a `keepIfOmitted()` attribute becomes when there is nothing to keep. Null if it has no fallback. */
export function fallbackOf(attribute: Attribute): Value {
  return fromHandler(attribute, attribute.fallback, [], { report: throwProblem, omitted: null });
}

/** A configuration with its defaults, at every depth. */
export function withDefaults(attribute: Attribute, value: Value): Value {
  if (!holdsDefault(attribute)) return value;
  return bare(value) === null ? (defaultOf(attribute) ?? value) : fillParts(attribute, value);
}

function fillParts(attribute: Attribute, value: Value): Value {
  return mapParts(attribute, value, withDefaults);
}
