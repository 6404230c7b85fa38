// What counts as a change between the stored state and what is wanted.

import { type Attribute, anywhere, entriesOf, isComputedOnly, memoize } from "../../schema/attribute.js";
import { everyPart, partAt } from "../../schema/walk.js";
import type { Path } from "../../values/path.js";
import { mapRecord } from "../../values/record.js";
import { Unknown } from "../../values/unknown.js";
import { bare, elements, field, isFields, isValues, type Value } from "../../values/value.js";
import { equivalent, matchElements } from "../reconcile/compare.js";
import { type Blank, type Comparison, isOpenChoice } from "../reconcile/comparison.js";
import { leftovers, pairElements } from "../reconcile/pair.js";

export function isLeftToProvider(attribute: Attribute, configured: Value): boolean {
  return attribute.computed && (bare(configured) === null || isComputedOnly(attribute));
}

const neverSent: Blank = ({ local, writeOnly }) => local || writeOnly;

/** A stored null where an import could not have learned the value. */
function notKnownSince(imported: boolean): Blank {
  return ({ unreadable, keepIfOmitted, optional, computed }, stored) =>
    imported && stored === null && !computed && (unreadable || (keepIfOmitted && !optional));
}

/** Compares a configuration, on the left, with state. */
export function configAgainstState(imported: boolean): Comparison {
  return {
    left: (attribute, value) =>
      neverSent(attribute, value) || isLeftToProvider(attribute, value) || isOpenChoice(attribute, value),
    right: notKnownSince(imported),
    emptyKeysCount: !imported,
  };
}

/** Compares a plan, on the left, with state. */
export function planAgainstState(imported: boolean): Comparison {
  return { left: neverSent, right: notKnownSince(imported), emptyKeysCount: !imported };
}

const holdsReplace = anywhere(({ replace }) => replace);

/** The paths at which a changed `replace()` attribute is. Terraform is given a collection, never its element. */
export function replacedPaths(
  attribute: Attribute,
  config: Value,
  prior: Value,
  path: Path,
  how: Comparison,
): Path[] {
  if (
    attribute.kind === "object" &&
    !attribute.replace &&
    isFields(config) &&
    isFields(prior) &&
    !how.left(attribute, config)
  ) {
    return entriesOf(attribute).flatMap(([name, child]) =>
      holdsReplace(child)
        ? replacedPaths(child, field(config, name), field(prior, name), [...path, name], how)
        : [],
    );
  }
  return needsReplacing(attribute, config, prior, how) ? [path] : [];
}

function needsReplacing(attribute: Attribute, config: Value, prior: Value, how: Comparison): boolean {
  if (!holdsReplace(attribute) || equivalent(attribute, config, prior, how)) return false;
  if (attribute.replace) return true;
  const { element } = attribute;
  if (!element) {
    return entriesOf(attribute).some(([name, child]) =>
      needsReplacing(child, partAt(config, name), partAt(prior, name), how),
    );
  }
  // Adding or removing an element changes no attribute of any other, so only pairs are looked at.
  if (config === Unknown) return Object.keys(prior ?? {}).length > 0;
  if (isFields(config) && isFields(prior)) {
    return !everyPart(attribute, config, (_element, item, key) => {
      return !Object.hasOwn(prior, key) || !needsReplacing(element, item, partAt(prior, key), how);
    });
  }
  return isValues(config) && elementNeedsReplacing(attribute, element, config, elements(prior), how);
}

function elementNeedsReplacing(
  collection: Attribute,
  element: Attribute,
  config: readonly Value[],
  prior: readonly Value[],
  how: Comparison,
): boolean {
  const { key } = collection;
  if (key === undefined) {
    // With no key, an edit looks like one element going and another coming.
    const [added, removed] = leftovers(matchElements(fixedParts(element), config, prior, how), prior.length);
    return added.length > 0 && removed.length > 0;
  }
  const pairs = pairElements(collection, config, prior);
  const [, removed] = leftovers(pairs, prior.length);
  return config.some((item, from) => {
    const to = pairs[from];
    // An unknown key may turn out to be that of any element which is not spoken for.
    const partners = to !== undefined ? [to] : field(item, key) === Unknown ? removed : [];
    return partners.some((at) => needsReplacing(element, item, prior[at] ?? null, how));
  });
}

/** The same attribute with everything that can be edited in place marked local, so that comparing ignores it. */
const fixedParts: (attribute: Attribute) => Attribute = memoize((attribute) => {
  if (attribute.replace) return attribute;
  if (!holdsReplace(attribute)) return { ...attribute, local: true };
  const { attributes, element } = attribute;
  return {
    ...attribute,
    attributes: mapRecord(attributes, fixedParts),
    element: element && fixedParts(element),
  };
});
