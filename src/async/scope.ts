import { AsyncLocalStorage } from "node:async_hooks";
import { setMaxListeners } from "node:events";

/** What the handler that is running lends to the code that it calls, so that a client need not be handed it. */
export interface Scope {
  readonly signal: AbortSignal;
  readonly log: { debug(message: string, fields: Readonly<Record<string, unknown>>): void };
  readonly redact: (secret: string) => void;
  /** Whether `signal` is aborted by a timeout, and not only by an interrupt. */
  readonly hasTimeout: boolean;
  readonly userAgent: string;
}

const storage = new AsyncLocalStorage<Scope>();

const outsideHandlers: Scope = {
  signal: new AbortController().signal,
  log: { debug() {} },
  redact() {},
  hasTimeout: false,
  userAgent: "terrasmith",
};
setMaxListeners(0, outsideHandlers.signal);

/** The scope of the handler that this code runs for. Outside any, one that never ends and logs nothing. */
export function scope(): Scope {
  return storage.getStore() ?? outsideHandlers;
}

/** Runs `work`, and all that it starts, in the present scope with these changes. */
export function inScope<T>(changes: Partial<Scope>, work: () => T): T {
  return storage.run({ ...scope(), ...changes }, work);
}
