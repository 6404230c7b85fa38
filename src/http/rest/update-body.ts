import { getOwn, isRecord, mapRecord } from "../../values/record.js";
import type { ObjectShape } from "../shape/builders.js";
import { assemble } from "../shape/nodes.js";
import { nodeOf } from "../shape/shape.js";
import { isBlank } from "./removal.js";

type Values = Readonly<Record<string, unknown>>;

/** What `updateBody` takes. */
export interface UpdateBodyOptions<In> {
  /** What to send for each attribute when it is removed, such as `""` or `null`. `undefined` leaves it out. */
  readonly clear?: { readonly [K in keyof In]?: unknown };
  /** The service merges objects, as in RFC 7396, so a key that was removed is sent as null. */
  readonly merge?: boolean;
}

/**
 * The body of a PUT or PATCH that has every value, changed or not, since some services reset what is left out.
 * A value that the service chose is sent back as it is in `state`.
 */
export function updateBody<In>(
  { plan, state }: { readonly plan: Values; readonly state: Values },
  shape: ObjectShape<unknown, In>,
  { clear = {}, merge }: UpdateBodyOptions<NoInfer<In>> = {},
): Record<string, unknown> {
  return assemble(nodeOf(shape).parts.fields ?? {}, (field, name) => {
    const [before, after] = [getOwn(state, name), getOwn(plan, name)];
    if (after === undefined && Object.hasOwn(clear, name)) {
      return isBlank(before) ? undefined : getOwn<unknown>(clear, name);
    }
    const value = after ?? (field.parts.chosen ? before : undefined);
    // A service that gives "" for what was never set may well refuse to be sent it.
    if (field.parts.chosen && value === "" && before === "") return undefined;
    return merge ? withRemovals(field.write(before), field.write(value)) : field.write(value);
  });
}

function withRemovals(before: unknown, after: unknown): unknown {
  if (!isRecord(before) || !isRecord(after)) return after;
  return {
    ...mapRecord(before, () => null),
    ...mapRecord(after, (part, name) => withRemovals(getOwn(before, name), part)),
  };
}
