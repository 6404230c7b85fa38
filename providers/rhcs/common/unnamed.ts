import { AlreadyExistsError } from "terrasmith";
import { HttpError, type Reader } from "terrasmith/http";
import { isTransient } from "../../shared/ocm/api/errors.js";
import { list, type Query } from "../../shared/ocm/api/requests.js";
import type { HandlerContext } from "../../shared/ocm/common/waits.js";

interface Unnamed<T> {
  /** Such as "The DNS domain". */
  readonly what: string;
  readonly path: string;
  readonly body: object;
  readonly item: Reader<T>;
  /** Narrows the look for it. */
  readonly query?: Query;
  isAlike(other: T): boolean;
}

/** The ids that this process has been given, which no later create can have made. */
const taken = new Set<string>();

/** The longer the time since the request, the likelier it is that a new object is somebody else's. */
const trustedFor = 2 * 60_000;

/**
 * Creates an object that has no name, so that after a lost reply only its age tells it. It is taken if it is the
 * only one of its kind since the request. The resource needs a `lock`, so that its own creates do not overlap.
 */
export async function createUnnamed<T extends { id: string; created?: string | undefined }>(
  context: HandlerContext,
  { what, path, body, item, query, isAlike }: Unnamed<T>,
): Promise<T> {
  const start = Date.now();

  async function listRecent(): Promise<T[]> {
    // The age is taken on the service's clock, which tells whole seconds and may differ from this one.
    const { headers } = await context.client.request("GET", path, { query: { size: 1 } });
    const earliest = (Date.parse(headers.date ?? "") || Date.now()) - (Date.now() - start) - 1000;
    const all = await list(context, path, item, query);
    return all.filter(
      (other) => isAlike(other) && !taken.has(other.id) && Date.parse(other.created ?? "") >= earliest,
    );
  }

  async function recover(cause: unknown): Promise<T> {
    if (!(cause instanceof HttpError && cause.uncertain)) throw cause;
    const recent = await context
      .waitFor("OCM to say what it made", listRecent, { retryOn: isTransient, timeout: 10 * 60_000 })
      .catch(() => {
        const advice = `Look for one from ${new Date(start).toISOString()}, and import it if it is there.`;
        throw new Error(`${what} may have been created. ${advice}`, { cause });
      });
    const [first, another] = recent;
    if (!first) throw cause;
    if (!another && Date.now() - start < trustedFor) return first;
    const candidates = recent.map(({ id, created }) => `${id}, made at ${created}`).join("; or ");
    throw new AlreadyExistsError(`${what} was probably created, and may be ${candidates}.`, {
      importId: first.id,
      cause,
    });
  }

  const made = await context.client.post(path, body, { shape: item }).catch(recover);
  taken.add(made.id);
  return made;
}
