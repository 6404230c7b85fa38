/** A value that Terraform will know only after apply. */
export type Unknown = symbol & { readonly knownAfterApply: true };

// A symbol, so that putting it in a string by mistake throws instead of sending text to a service.
export const Unknown: Unknown = Symbol.for("terrasmith.unknown") as Unknown;

/** Whether a value is itself unknown. `known` also looks inside it. */
export function isUnknown(value: unknown): value is Unknown {
  return value === Unknown;
}
