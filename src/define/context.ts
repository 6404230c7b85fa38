import type { WaitFor } from "../async/wait-for.js";
import type { AttributePath } from "./errors.js";

type Log = (message: string, fields?: Readonly<Record<string, unknown>>) => void;

/** Writes to Terraform's log, which `TF_LOG` shows. Secrets are masked. */
export interface Logger {
  readonly trace: Log;
  readonly debug: Log;
  readonly info: Log;
  readonly warn: Log;
  readonly error: Log;
}

/** What every handler is given. */
export interface Context {
  /** Aborted when the operation times out or the user interrupts it. */
  readonly signal: AbortSignal;
  /** Writes to Terraform's log, with secrets masked. */
  readonly log: Logger;
  /** Shows the user a warning. */
  readonly warn: (message: string, options?: { path?: AttributePath }) => void;
  /** Masks a secret that is not in the schema, such as a session token, from now on. */
  readonly redact: (secret: string) => void;
  /** Looks again and again until something is ready, within the operation's timeout. */
  readonly waitFor: WaitFor;
}

export interface ClientContext<Client> extends Context {
  /** What `configure` returned. */
  readonly client: Client;
  /** Stops the operation's timeout until a promise settles. It is for a wait that others cause, as in a queue. */
  readonly untimed: <T>(wait: Promise<T>) => Promise<T>;
}

export interface LazyClientContext<Client> extends Context {
  /** Configures the provider if need be. Gives nothing while its configuration is unknown. */
  readonly client: () => Promise<Client | undefined>;
}

export interface Deferrable {
  /** Leaves this object to a later run. Where the CLI cannot defer, the reason becomes an error. */
  readonly defer: (reason: string) => never;
}

export interface ValidateContext<Config> extends Context {
  readonly config: Config;
}

/** JSON that Terraform keeps beside an object, in clear, and does not show. */
export interface PrivateState {
  /** Gives `undefined` for a key that is not set. `privateValue` gives a key a type. */
  get(key: string): unknown;
  /** `undefined` removes the key. */
  set(key: string, value: unknown): void;
}
