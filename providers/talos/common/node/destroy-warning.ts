// Terraform drops a provider's warnings from the plan of a `-replace`, and does not tell it of one in time. It does
// show each attribute that becomes unknown, so `destroy_warning` holds the warning.
import { known, Unknown } from "terrasmith";
import type { Configured, Managed } from "./schema.js";

function textOf(on_destroy: Managed["on_destroy"]): string | undefined {
  if (!on_destroy?.reset) return undefined;
  return `Destroying or replacing this resource WIPES the node and ${on_destroy.reboot ? "reboots" : "halts"} it.`;
}

/** The value to store. A state that has none yet gets it from a refresh, so that it plans no change. */
export function destroyWarning(on_destroy: Managed["on_destroy"], state?: Managed): string | undefined {
  const text = textOf(on_destroy);
  return state && textOf(state.on_destroy) === text ? state.destroy_warning : text;
}

/** The value to plan. */
export function plannedDestroyWarning(plan: Configured, state: Managed | undefined): string | Unknown | null {
  if (!known(plan, "on_destroy")) return Unknown;
  const text = destroyWarning(plan.on_destroy, state);
  return text && !state ? Unknown : (text ?? null);
}
