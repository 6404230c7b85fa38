import { objectOf, t } from "../schema/builders.js";
import { duration } from "../schema/checks.js";
import { parseDuration } from "../schema/duration.js";
import { toField } from "../schema/field.js";
import type { AnyField } from "../schema/views.js";
import { mapRecord } from "../values/record.js";
import { field, type Value } from "../values/value.js";
import type { Definition, Timeouts } from "./definitions.js";

/** Declared in place of a duration, for an operation that has no limit until a user sets one. */
export const noTimeout = "none";

/** The attribute or block through which users change declared timeouts. */
export function timeoutsField(timeouts: Timeouts, asBlock = false): AnyField {
  const operations = mapRecord(timeouts, (declared, operation) =>
    t
      .string()
      .optional()
      .check(duration())
      .describe(
        `How long \`${operation}\` may take. ${declared === noTimeout ? "No limit" : `\`${declared}\``} by default.`,
      ),
  );
  const description = "Limits on how long operations may take.";
  return toField(
    objectOf(operations, {
      optional: true,
      local: true,
      hidden: true,
      block: asBlock ? "nested" : undefined,
      description,
    }),
  );
}

/** In milliseconds. Undefined if the operation has no limit. */
export function timeoutOf({ timeouts }: Definition, operation: string, value: Value): number | undefined {
  const declared = timeouts?.[operation];
  if (declared === undefined) return undefined;
  const configured = field(field(value, "timeouts"), operation);
  const timeout = typeof configured === "string" ? configured : declared;
  return timeout === noTimeout ? undefined : parseDuration(timeout);
}
