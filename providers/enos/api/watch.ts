import type { WaitFor } from "terrasmith";
import { type CallOptions, CutOffError } from "./target.js";

export interface WaitingOptions extends CallOptions {
  readonly waitFor: WaitFor;
}

export interface LookOptions extends CallOptions {
  /** Return this to go on waiting, and to say why if the wait then fails. */
  readonly notYet: (cause: string) => undefined;
}

/** Looks at a target until `look` gives something. A look changes nothing, so one that is cut off is repeated. */
export function watch<T extends object>(
  what: string,
  { waitFor, log }: WaitingOptions,
  look: (options: LookOptions) => Promise<T | undefined>,
): Promise<T> {
  const retryOn = (error: unknown): boolean => error instanceof CutOffError;
  return waitFor<T>(what, ({ signal, notYet }) => look({ signal, notYet, log }), {
    maxInterval: 3000,
    retryOn,
  });
}
