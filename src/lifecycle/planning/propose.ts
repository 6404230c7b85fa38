import { type Attribute, holdsComputed, isPrimitive } from "../../schema/attribute.js";
import { defaultOf } from "../../schema/defaults.js";
import { mapParts, partAt } from "../../schema/walk.js";
import { Unknown } from "../../values/unknown.js";
import {
  bare,
  elements,
  hasUnknown,
  isFields,
  isValues,
  type Value,
  type Values,
} from "../../values/value.js";
import { equivalent } from "../reconcile/compare.js";
import { type Comparison, isOpenChoice } from "../reconcile/comparison.js";
import type { Pairs } from "../reconcile/match.js";
import { pairElements } from "../reconcile/pair.js";
import { isLeftToProvider } from "./changes.js";

export interface Proposal {
  /** Whether a handler will run, and so may give computed attributes new values. */
  readonly changing: boolean;
  readonly how: Comparison;
}

/**
 * The planned value for a configuration that has its defaults.
 *
 * `prior` is undefined for something new. `configured` is the value as written, and is given only while
 * every step down was a name or a key: elsewhere Terraform pairs elements its own way, and takes no stored
 * value in place of a configured one.
 */
export function propose(
  attribute: Attribute,
  wanted: Value,
  prior: Value | undefined,
  configured: Value | undefined,
  proposal: Proposal,
): Value {
  if (attribute.writeOnly) return null;
  if (isLeftToProvider(attribute, wanted)) {
    if (prior === undefined) return Unknown;
    const keeps = !proposal.changing || (attribute.stable && (bare(prior) !== null || attribute.nullable));
    return keeps ? prior : Unknown;
  }
  if (
    prior !== undefined &&
    configured !== undefined &&
    keepsSpelling(attribute, configured, wanted, prior, proposal)
  ) {
    return prior;
  }

  if (isValues(wanted) && attribute.element && holdsComputed(attribute)) {
    const priors = elements(prior ?? null);
    const pairs = pairWithPrior(attribute, wanted, priors, proposal.how);
    return mapParts(attribute, wanted, (element, item, at) => {
      const to = pairs[Number(at)];
      return propose(element, item, to === undefined ? undefined : priors[to], undefined, proposal);
    });
  }
  return mapParts(attribute, wanted, (child, part, step) => {
    // An object that the service left out as empty has nothing more to learn until something changes.
    const existed =
      prior !== undefined && (isFields(prior) ? Object.hasOwn(prior, step) : !proposal.changing);
    const byName =
      configured !== undefined &&
      isFields(configured) &&
      (attribute.kind === "object" || child.kind === "object");
    return propose(
      child,
      part,
      existed ? partAt(prior, step) : undefined,
      byName ? partAt(configured, step) : undefined,
      proposal,
    );
  });
}

/** Another spelling of the stored value plans no change, wherever Terraform allows that. */
function keepsSpelling(
  attribute: Attribute,
  configured: Value,
  wanted: Value,
  prior: Value,
  { how }: Proposal,
): boolean {
  if (attribute.local || attribute.unreadable) return false;
  if (configured === null) {
    return (
      defaultOf(attribute) !== null && !holdsComputed(attribute) && equivalent(attribute, wanted, prior, how)
    );
  }
  if (isOpenChoice(attribute, configured)) return prior !== null;
  // A collection could be partly unknown in the first plan, whose known parts would then bind the second.
  if (prior === null || !isPrimitive(attribute) || !attribute.equals) return false;
  return equivalent(attribute, wanted, prior, how);
}

function pairWithPrior(collection: Attribute, wanted: Values, priors: Values, how: Comparison): Pairs {
  const { element, key, kind } = collection;
  if (element && kind === "list" && key === undefined && wanted.some(hasUnknown)) {
    // Once known, an element may prove to be the twin of one that moved. Only those in place are sure.
    return wanted.map((item, at) =>
      at < priors.length && equivalent(element, item, priors[at] ?? null, how) ? at : undefined,
    );
  }
  const withLocals: Comparison = {
    ...how,
    left: (attribute, value) => !attribute.local && how.left(attribute, value),
  };
  return pairElements(collection, wanted, priors, ...(kind === "set" ? [withLocals, how] : [how]));
}
