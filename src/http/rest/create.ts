// Creating an object so that none is made twice, none is taken over unasked, and none is made without a word.
import { retry } from "../../async/retry.js";
import { scope } from "../../async/scope.js";
import { AlreadyExistsError } from "../../define/errors.js";
import { getOwn, isRecord } from "../../values/record.js";
import { HttpError } from "../error.js";
import type { Reply } from "../reply.js";
import type { Reader } from "../shape/shape.js";
import { recover } from "../waits.js";
import { Ids } from "./ids.js";
import { isMatch, type Members } from "./match.js";

/** What `createNamed` takes. */
export interface NamedCreation {
  /** Gives `undefined` while there is no such object. */
  readonly find: () => Promise<unknown>;
  readonly send: () => Promise<Reply>;
  /** For a resource without an `identity`. */
  readonly importId?: string;
}

const exists = "The object already exists.";

/** Services refuse a taken name with any of these. */
const mayBeConflict = (error: unknown): error is HttpError =>
  error instanceof HttpError && [400, 403, 409, 412, 422].includes(error.status ?? 0);

/**
 * Creates an object whose whole identity is configured. It looks first, since a PUT would overwrite, and again if
 * the reply is lost. It gives the reply, if there was one.
 */
export async function createNamed({ find, send, importId }: NamedCreation): Promise<Reply | undefined> {
  if ((await find()) !== undefined) throw new AlreadyExistsError(exists, { importId });
  try {
    return await send();
  } catch (cause) {
    if (mayBeConflict(cause) && (await find().catch(() => undefined)) !== undefined) {
      throw new AlreadyExistsError(exists, { importId, cause });
    }
    await recover(cause, find);
    return undefined;
  }
}

/** What `createOnce` takes. */
export interface Creation<Key> {
  readonly send: () => Promise<Reply>;
  /** A `shape.object` whose first member is the ID. The others are for what only this reply tells. */
  readonly key: Reader<Key>;
  /** The member of the reply that holds the object. */
  readonly within?: string;
  /** The JSON of every object of this kind. */
  readonly list?: () => AsyncIterable<unknown>;
  /** What marks an item as this object, by the service's names. The first member is its name. */
  readonly match?: Members;
  /** For a 202 that describes a job and not the object: waits, and gives the job's last JSON. */
  readonly finish?: (reply: Reply) => Promise<unknown>;
}

/**
 * Creates an object whose ID the service chooses. One that is already there is an `AlreadyExistsError` with its ID.
 * The ID comes from the reply, its `Location`, or else the one matching item that the list has gained.
 */
export async function createOnce<Key extends object>(
  creation: Creation<Key>,
): Promise<{ created: Key; reply: Reply | undefined }> {
  const { send, key, within, match = {}, finish } = creation;
  const ids = new Ids(key);
  const taken = (found: Key | undefined, cause?: unknown): Error =>
    new AlreadyExistsError(exists, { identity: found && ids.identity(found), cause });

  const before = await itemsOf(creation);
  const twin = before?.find((item) => isMatch(item, match));
  if (twin) throw taken(ids.read(twin));
  const known = new Set(before?.map((item) => ids.of(ids.read(item))));
  const gained = async (): Promise<Key | undefined> => {
    const items = (before && (await itemsOf(creation))) ?? [];
    const fresh = items.filter((item) => !known.has(ids.of(ids.read(item))) && isMatch(item, match));
    return fresh.length === 1 ? ids.read(fresh[0]) : undefined;
  };

  let reply: Reply;
  try {
    reply = await send();
  } catch (cause) {
    if (!mayBeConflict(cause)) return { created: await recover(cause, gained), reply: undefined };
    if (cause.status !== 409 && !/exist|taken|duplicate|in use|unique/i.test(cause.reply?.text ?? ""))
      throw cause;
    const name = Object.fromEntries(Object.entries(match).slice(0, 1));
    const namesake = (await itemsOf(creation).catch(() => before))?.find((item) => isMatch(item, name));
    throw namesake || (!before && cause.status === 409) ? taken(ids.read(namesake), cause) : cause;
  }

  const job = reply.status === 202 && finish ? { result: await finish(reply).catch(unfinished) } : undefined;
  const created = job
    ? ((await gained()) ?? ids.ofJob(job.result, match))
    : (ids.read(within && isRecord(reply.json) ? getOwn(reply.json, within) : reply.json) ??
      ids.ofUrl(reply.headers.location));
  // Some services answer a taken name with the object that has it.
  if (created && known.has(ids.of(created))) throw taken(created);
  const unknown = new Error(
    `The service answered ${reply.status} without the new object's ID. Find the object, and import or remove it before applying again.`,
  );
  const look = async (): Promise<Key> => (await gained()) ?? Promise.reject(unknown);
  const options = {
    signal: scope().signal,
    attempts: before ? 3 : 1,
    when: (error: unknown) => error === unknown,
  };
  return { created: created ?? (await retry(look, options)), reply };
}

function unfinished(cause: unknown): never {
  const advice =
    "The object may exist all the same: look for it, and import or remove it before applying again.";
  throw new Error(`The service accepted the object, but was not seen to finish it.\n${advice}`, { cause });
}

/** Undefined if there is no list, or these credentials may create but not list. */
async function itemsOf({ list }: Creation<unknown>): Promise<unknown[] | undefined> {
  if (!list) return undefined;
  const items: unknown[] = [];
  try {
    for await (const item of list()) items.push(item);
    return items;
  } catch (error) {
    // Some services answer so for an empty list, or for the page after the last.
    if (error instanceof HttpError && error.notFound) return items;
    if (error instanceof HttpError && (error.status === 403 || error.status === 405)) return undefined;
    throw error;
  }
}
