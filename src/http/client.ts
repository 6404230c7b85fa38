import { assertNotFound } from "./not-found.js";
import type { ClientOptions, ItemsOptions, PollOptions, PostOptions, RequestOptions } from "./options.js";
import { readItems } from "./paging.js";
import type { Reply } from "./reply.js";
import { Sender } from "./sender.js";
import type { Reader } from "./shape/shape.js";
import { operationUrl, pollUntil, recover } from "./waits.js";

/** A reply for which no shape was given. As with `JSON.parse`, the caller's word is taken for its type. */
type Unchecked = ReturnType<JSON["parse"]>;

/**
 * Talks to one JSON service. Each method takes a path below the client's `url`, and throws an `HttpError` unless
 * the answer is a success. Within a handler, requests end with its signal and are written to its log.
 */
export interface JsonClient {
  /** Gives the parsed reply. A 404 is an error; see `find`. */
  get<T = Unchecked>(path: string, options?: RequestOptions<T>): Promise<T>;
  /** Like `get`, but gives `undefined` for the service's own "not found". A gateway's 404 is an error. */
  find<T = Unchecked>(path: string, options?: RequestOptions<T>): Promise<T | undefined>;
  /** Is never repeated once it may have had effect, and its reply is awaited for 20 s after an interrupt. */
  post<T = Unchecked>(path: string, body?: unknown, options?: PostOptions<T>): Promise<T>;
  /** Gives the parsed reply, or `undefined` if it has no body. Is repeated after a failure that may pass. */
  put<T = Unchecked>(path: string, body?: unknown, options?: RequestOptions<T>): Promise<T>;
  /** Like `put`, but a body that is an array is not repeated once it may have had effect. See `mergePatch`. */
  patch<T = Unchecked>(path: string, body?: unknown, options?: RequestOptions<T>): Promise<T>;
  /** Gives `undefined` for the service's own "not found", as for a reply without a body. */
  delete<T = Unchecked>(path: string, options?: RequestOptions<T>): Promise<T | undefined>;
  /** Every item of every page. */
  items<T = Unchecked>(path: string, options?: ItemsOptions<T>): AsyncIterable<T>;
  /** Gets a path, or the `Location` of a reply, again and again until its operation is over. */
  poll<T = Unchecked>(target: string | Reply, options?: PollOptions<T>): Promise<T>;
  /** Gives the whole reply, which need not be JSON unless there is a shape. */
  request<T = unknown>(
    method: string,
    path: string,
    options?: RequestOptions<T> & { readonly body?: unknown },
  ): Promise<Reply<T>>;
  /** Ends the open connections. Idle ones end by themselves, and keep no process alive. */
  close(): void;
}

/**
 * Makes a client. It connects only when it is first used.
 *
 *     configure: ({ config }) => jsonClient({ url: config.url, auth: auth.bearer(config.token) })
 */
export function jsonClient(settings: ClientOptions): JsonClient {
  const sender = new Sender(settings);
  const send = <T>(
    method: string,
    path: string,
    body: unknown,
    options: RequestOptions<T> = {},
  ): Promise<T> =>
    sender.send({ ...options, method, path, body, read: (reply) => resultOf(method, reply, options.shape) });
  const unlessNotFound = <T>(
    request: Promise<T>,
    { signal }: RequestOptions<T> = {},
  ): Promise<T | undefined> =>
    request.catch((error: unknown) => assertNotFound(error, sender, { ...settings.notFound, signal }));

  return {
    get: (path, options) => send("GET", path, undefined, options),
    find: (path, options = {}) =>
      unlessNotFound(
        sender.send({ ...options, method: "GET", path, read: (reply) => objectOf(reply, options.shape) }),
        options,
      ),
    post(path, body, options = {}) {
      const { findCreated, signal } = options;
      const posting = send("POST", path, body, options);
      return findCreated ? posting.catch((cause: unknown) => recover(cause, findCreated, signal)) : posting;
    },
    put: (path, body, options) => send("PUT", path, body, options),
    patch: (path, body, options) => send("PATCH", path, body, options),
    delete: (path, options) => unlessNotFound(send("DELETE", path, undefined, options), options),
    items: (path, options = {}) =>
      readItems(sender, path, { ...options, paging: options.paging ?? settings.paging ?? { style: "link" } }),
    async poll<T>(target: string | Reply, options: PollOptions<T> = {}) {
      const path = typeof target === "string" ? target : operationUrl(target);
      const { what = `the operation at ${path.replace(/\?.*/s, "")}`, shape, until } = options;
      // While an operation runs, its reply need not have the shape of its result.
      const read = (reply: Reply): Reply<T> => ({
        ...reply,
        json: reply.status === 202 && !until ? (undefined as T) : resultOf("GET", reply, shape),
      });
      return pollUntil((signal) => sender.send({ ...options, method: "GET", path, signal, read }), {
        ...options,
        what,
      });
    },
    request: <T>(method: string, path: string, options: RequestOptions<T> = {}) =>
      sender.send({
        ...options,
        method: method.toUpperCase(),
        path,
        read: (reply) => ({
          ...reply,
          json: options.shape ? resultOf(method, reply, options.shape) : (reply.json as T),
        }),
      }),
    close: () => sender.close(),
  };
}

/** A success must be JSON, or a page that asks to sign in would pass for one. A change may answer with less. */
function resultOf<T>(
  method: string,
  { json, text, status, headers }: Reply,
  shape: Reader<T> | undefined,
): T {
  const isBare = text.trim() === "" || (!shape && headers["content-type"]?.startsWith("text/plain"));
  if (json === undefined && !(status === 204 || (method !== "GET" && isBare)))
    throw new Error("It is not JSON.");
  return shape ? shape.read(json) : (json as T);
}

/** To a `read` handler nothing means "gone", which only the service's "not found" may say. */
function objectOf<T>(reply: Reply, shape: Reader<T> | undefined): T {
  return resultOf("GET", reply, shape) ?? raise("it holds no object.");
}

function raise(problem: string): never {
  throw new Error(problem);
}
