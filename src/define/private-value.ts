import { attributeOf } from "../schema/field.js";
import { fromHandler } from "../schema/from-handler.js";
import { toHandler } from "../schema/to-handler.js";
import { validate } from "../schema/validate.js";
import type { AnyField } from "../schema/views.js";
import type { PrivateState } from "./context.js";

/** One key of a resource's private state, with its type. */
export interface PrivateValue<Field extends AnyField> {
  /** Undefined if nothing is stored, or something of another shape, as another provider may have left. */
  get(privateState: PrivateState): Field["~views"]["config"] | undefined;
  /** `undefined` removes the key. */
  set(privateState: PrivateState, value: Field["~views"]["input"] | undefined): void;
}

/**
 * Declares a key of private state and its shape. It is stored as plain JSON, as by `privateState.set`.
 *
 *     const etag = privateValue("etag", t.string());
 *     etag.set(privateState, reply.etag);
 */
export function privateValue<Field extends AnyField>(key: string, shape: Field): PrivateValue<Field> {
  const attribute = attributeOf(shape, `The shape of the private value "${key}"`);
  return {
    get(privateState) {
      let fits = true;
      const refuse = (): void => {
        fits = false;
      };
      const value = fromHandler(attribute, privateState.get(key), [], { report: refuse, omitted: null });
      validate(attribute, value, [], { problem: refuse, brokenRule: refuse });
      return fits ? toHandler(attribute, value) : undefined;
    },
    set: (privateState, value) => privateState.set(key, value),
  };
}
