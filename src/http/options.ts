// What a client and its requests can be told.
import type { Query } from "./address.js";
import type { Auth } from "./auth/sign-in.js";
import type { HttpError } from "./error.js";
import type { ErrorStyle } from "./explain.js";
import type { HeaderValues } from "./message.js";
import type { NetworkOptions } from "./net/socket.js";
import type { Paging } from "./page.js";
import type { Reader } from "./shape/shape.js";

/** When and how often a request is sent again. */
export interface RetryPolicy {
  /** In all, counting the first. 4 by default. */
  readonly attempts?: number | undefined;
  /** Milliseconds before the second attempt, doubled for each later one. 500 by default. */
  readonly delay?: number | undefined;
  /** Replaces the rule, which is `error.transient && (idempotent || !error.uncertain)`. */
  readonly when?: ((error: HttpError, idempotent: boolean) => boolean) | undefined;
}

/** What a client is told for all its requests, and a request for itself. */
interface SharedOptions extends ErrorStyle {
  readonly headers?: HeaderValues | undefined;
  /** Milliseconds for one attempt, from connecting to the reply's last byte. 60,000 by default. */
  readonly timeout?: number | undefined;
  /** 32 MiB by default. */
  readonly maxReplyBytes?: number | undefined;
  readonly retry?: RetryPolicy | undefined;
}

/** What `jsonClient` takes. */
export interface ClientOptions extends SharedOptions, NetworkOptions {
  /** Every path is below it. A user and password in it are sent as basic authentication. */
  readonly url: string;
  readonly auth?: Auth | undefined;
  /** Spaces requests evenly, across all of the provider's operations. No limit by default. */
  readonly requestsPerSecond?: number | undefined;
  /** How `items` finds the next page. By default, in the `Link` header. */
  readonly paging?: Paging | undefined;
  /** When `find` and `delete` believe a 404. */
  readonly notFound?: NotFoundRule | undefined;
}

/** What tells a service's own "not found" from that of a gateway or a wrong URL. */
export interface NotFoundRule {
  /** A path that always exists. It is asked for after each 404, which is not believed if this gives one too. */
  readonly probe?: string | undefined;
  /** The service's 404 may have no body. */
  readonly empty?: boolean | undefined;
}

/** What every request takes. */
export interface RequestOptions<T = unknown> extends SharedOptions {
  /** Checks the reply, and gives it your names. */
  readonly shape?: Reader<T> | undefined;
  readonly query?: Query | undefined;
  /** By default, that of the handler that is running. */
  readonly signal?: AbortSignal | undefined;
  /** Whether sending it twice is harmless. By default all are but a POST, and a PATCH whose body is an array. */
  readonly idempotent?: boolean | undefined;
  /** The first line of any error, such as `Could not create pool web.` */
  readonly summary?: string | undefined;
}

/** What `post` takes. */
export interface PostOptions<T> extends RequestOptions<T> {
  /** Looks for what the request made, if it failed but may have taken effect. What it finds is the result. */
  readonly findCreated?: (() => Promise<NoInfer<T> | undefined>) | undefined;
}

/** What `items` takes. Its `shape` is that of one item. */
export interface ItemsOptions<T> extends RequestOptions<T> {
  readonly paging?: Paging | undefined;
  /** For a list that is asked for with a POST. The paging's parameters are added to it, and not to the query. */
  readonly body?: object | undefined;
  /** A longer list is refused. 100,000 by default. */
  readonly maxItems?: number | undefined;
}

/** What `poll` takes. */
export interface PollOptions<T> extends RequestOptions<T> {
  /** Whether the wait is over. It may throw, to end it with an error. By default, whether the status is not 202. */
  readonly until?: ((value: T) => boolean) | undefined;
  /** Completes "waiting for", in the log and in the error of a timeout. */
  readonly what?: string | undefined;
  /** Milliseconds before the second look, growing by half each time. 250 by default. */
  readonly interval?: number | undefined;
}
