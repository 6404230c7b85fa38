import { getOwn, isRecord } from "../../values/record.js";
import { parseJson } from "../json.js";
import { nodeOf, type Reader } from "../shape/shape.js";
import { isMatch, type Members } from "./match.js";

type Id = string | number | bigint;

/** Finds a new object's ID in the places where services put it. Each method gives `undefined` if it is not there. */
export class Ids<Key extends object> {
  readonly #attribute: string;
  readonly #member: string;

  /** The ID is the first member of `key`. */
  constructor(private readonly key: Reader<Key>) {
    const [first] = Object.entries(nodeOf(key).parts.fields ?? {});
    if (!first) throw new TypeError("The key of createOnce() must be a shape.object() with the ID first.");
    this.#attribute = first[0];
    this.#member = first[1].parts.place?.[0] ?? first[0];
  }

  of(key: Key | undefined): Id | undefined {
    return isRecord(key) ? (key[this.#attribute] as Id) : undefined;
  }

  identity(key: Key): Record<string, Id> {
    return { [this.#attribute]: this.of(key) ?? "" };
  }

  /** From an object's JSON. */
  read(json: unknown): Key | undefined {
    try {
      return this.key.read(json);
    } catch {
      return undefined;
    }
  }

  /** From the last segment of a URL. */
  ofUrl(url: unknown): Key | undefined {
    const segment = typeof url === "string" && /([^/]+)\/?$/.exec(url.replace(/[?#].*/s, ""))?.[1];
    return segment ? this.#ofValue(decodeURIComponent(segment)) : undefined;
  }

  /** From a job that has ended. The job's own ID is never taken for the object's. */
  ofJob(job: unknown, match: Members): Key | undefined {
    if (!isRecord(job)) return undefined;
    for (const [name, value] of Object.entries(job)) {
      const found =
        (/^(result|resource|response)$/.test(name) && this.read(value)) ||
        (/^(result|resource|target)_?id$/i.test(name) && this.#ofValue(value)) ||
        (/^(result|resource|target)_?(location|url|uri|link)$/i.test(name) && this.ofUrl(value));
      if (found) return found;
    }
    return isMatch(job, match) && getOwn(job, this.#member) !== undefined ? this.read(job) : undefined;
  }

  #ofValue(value: unknown): Key | undefined {
    return this.read({ [this.#member]: value }) ?? this.read({ [this.#member]: parseJson(String(value)) });
  }
}
