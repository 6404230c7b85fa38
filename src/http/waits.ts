// Requests that are followed by others: a long operation, and a POST whose reply was lost.
import { retry } from "../async/retry.js";
import { scope } from "../async/scope.js";
import { sleep } from "../async/sleep.js";
import { createWaitFor } from "../async/wait-for.js";
import { HttpError } from "./error.js";
import type { PollOptions } from "./options.js";
import { type Reply, retryAfterOf } from "./reply.js";

/** Where a reply says that its operation can be watched. */
export function operationUrl({ headers, status, url }: Reply): string {
  const location = headers["operation-location"] ?? headers.location;
  if (location) return new URL(location, url).href;
  throw new Error(`The service answered ${status} with no Location header, so there is nothing to poll.`);
}

/** Looks until the operation is over. An outage does not end the wait, since the operation goes on without it. */
export async function pollUntil<T>(
  look: (signal: AbortSignal) => Promise<Reply<T>>,
  options: PollOptions<T> & { readonly what: string },
): Promise<T> {
  const { until, what, interval } = options;
  const { log, hasTimeout, signal } = scope();
  const waitFor = createWaitFor({ signal: options.signal ?? signal, log }, hasTimeout && !options.signal);
  const last = await waitFor(
    what,
    async (probe) => {
      const reply = await look(probe.signal);
      if (until ? until(reply.json) : reply.status !== 202) return reply;
      probe.notYet("It has not ended yet.");
      const pause = retryAfterOf(reply);
      return pause ? sleep(pause, probe.signal).then(() => undefined) : undefined;
    },
    { interval, retryOn: (error) => error instanceof HttpError && error.transient },
  );
  return last.json;
}

/** After a POST has failed, gives what it made all the same. A second POST could make a second object. */
export async function recover<T>(
  cause: unknown,
  findCreated: () => Promise<T | undefined>,
  signal: AbortSignal = scope().signal,
): Promise<T> {
  if (!(cause instanceof HttpError && cause.uncertain)) throw cause;
  const message = "The reply was lost, and what the request may have made was not found.";
  const lost = new HttpError(message, { failure: "lost", uncertain: true, cause });
  const look = async (): Promise<T> => (await findCreated()) ?? Promise.reject(lost);
  // The service may still be at work on the request.
  return retry(look, { signal, attempts: 3, when: (error) => error === lost }).catch(() =>
    Promise.reject(lost),
  );
}
