import type { Attribute } from "../../schema/attribute.js";
import type { Value } from "../../values/value.js";

/** Marks a part of a value that says nothing, and so fits anything on the other side. */
export type Blank = (attribute: Attribute, value: Value) => boolean;

/** What one kind of comparison overlooks on each side. */
export interface Comparison {
  readonly left: Blank;
  readonly right: Blank;
  /** Whether an object with nothing set differs from no object. */
  readonly presenceCounts?: boolean;
  /** Whether, inside a dynamic value, a key with an empty value differs from no key. */
  readonly emptyKeysCount?: boolean;
}

/** Overlooks nothing. */
export const noBlanks: Blank = () => false;

/** Whether `""` has left a value to the service. Taken for a change, its choice would have every plan refused. */
export const isOpenChoice: Blank = ({ computed, immutable }, configured) =>
  computed && immutable && configured === "";
