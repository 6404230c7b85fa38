import { type Context, messageOf } from "terrasmith";
import { within } from "../../shared/net/signals.js";
import type { CallOptions } from "../api/target.js";

const refreshLimit = 120_000;

/**
 * Tries a refresh once, and keeps the state with a warning if it fails: a target that is down or gone must not stand
 * in the way of a plan or a destroy. `what` completes "The stored … kept".
 */
export async function refreshOrKeep<State, Found>(
  { state, signal, log, warn }: Context & { readonly state: State },
  what: string,
  read: (options: CallOptions) => Promise<Found>,
): Promise<State | Found> {
  try {
    return await within(refreshLimit, signal, (limited) => read({ signal: limited, log, once: true }));
  } catch (error) {
    signal.throwIfAborted();
    warn(`The stored ${what} kept, because the refresh failed: ${messageOf(error)}`);
    return state;
  }
}
