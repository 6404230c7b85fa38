import { inScope, scope } from "../../async/scope.js";
import { untilAborted } from "../../async/sleep.js";
import { HttpError } from "../error.js";
import { type HeaderValues, redactHeaders } from "../message.js";
import type { NetworkOptions } from "../net/socket.js";
import type { TlsSettings } from "../net/tls.js";

/** What makes one request a signed-in one. */
export interface Credentials {
  readonly headers?: HeaderValues | undefined;
  readonly query?: Readonly<Record<string, string>> | undefined;
  /** In place of the client's, for a certificate that is issued at run time. */
  readonly tls?: TlsSettings | undefined;
}

/** What `credentials` is given: the client's network settings, for a request of its own. */
export interface AuthContext extends NetworkOptions {
  /** Aborted once no request waits for the answer. */
  readonly signal: AbortSignal;
}

/** A way of signing in. `auth` has the usual ones. */
export interface Auth {
  /** Is called before each request, so it keeps what it fetches. Requests that ask together share one call. */
  credentials(context: AuthContext): Credentials | Promise<Credentials>;
  /** Drops credentials that got a 401, and says whether others can be had. Is called once for all that got it. */
  forget?(): boolean;
}

/** Credentials, with the way to report a 401, which says whether the request is worth sending again. */
export interface Ticket extends Credentials {
  refused(): boolean;
}

interface Pending {
  readonly ticket: Promise<Ticket>;
  readonly stop: AbortController;
  waiting: number;
}

/** Shares one `Auth` among the requests of a client, so that it renews once however many of them wait. */
export class SignIn {
  #pending: Pending | undefined;
  /** How often credentials have been dropped. A 401 for earlier ones says nothing of the present ones. */
  #generation = 0;

  constructor(
    private readonly auth: Auth,
    private readonly network: NetworkOptions,
  ) {}

  async ticket(signal: AbortSignal): Promise<Ticket> {
    signal.throwIfAborted();
    this.#pending ??= this.#start();
    const pending = this.#pending;
    pending.waiting++;
    try {
      return await untilAborted(pending.ticket, signal);
    } finally {
      const isAbandoned = --pending.waiting === 0 && signal.aborted;
      if (isAbandoned) pending.stop.abort(signal.reason);
      if (this.#pending === pending && (isAbandoned || !signal.aborted)) this.#pending = undefined;
    }
  }

  /** The work has a signal of its own, since the handler that starts it may end before others that wait. */
  #start(): Pending {
    const stop = new AbortController();
    const ticket = inScope({ signal: stop.signal }, () => this.#obtain(stop.signal));
    return { ticket, stop, waiting: 0 };
  }

  async #obtain(signal: AbortSignal): Promise<Ticket> {
    const generation = this.#generation;
    try {
      const credentials = await this.auth.credentials({ ...this.network, signal });
      redactHeaders(credentials.headers);
      for (const value of Object.values(credentials.query ?? {})) scope().redact(value);
      return { ...credentials, refused: () => this.#refused(generation) };
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      // The status is another server's: its 404 must not pass for an object that is gone.
      throw new HttpError(error.message, { failure: "sign-in", transient: error.transient, cause: error });
    }
  }

  #refused(generation: number): boolean {
    if (generation !== this.#generation) return true;
    if (!this.auth.forget?.()) return false;
    this.#generation++;
    this.#pending = undefined;
    return true;
  }
}
