import { formatPath, type Path } from "../../values/path.js";

/** Checks JSON and gives a value, or throws. Another library's schema fits as `{ read: schema.parse }`. */
export interface Reader<T> {
  read(json: unknown): T;
}

/** The declared form of some JSON. It reads a `T`, and writes an `In`. Each method returns a new shape. */
export interface Shape<T, In = T> extends Reader<T> {
  /** Throws if the JSON does not fit, naming the place and never the value. Undeclared members are dropped. */
  read(json: unknown): T;
  /** Gives the JSON of a value, in the service's names. What is `undefined` is left out. */
  write(value: In): unknown;
  /** It may be absent or null, which reads as `undefined`. */
  optional(): Shape<T | undefined, In | undefined>;
  /** What it reads as when it is absent or null. */
  default(value: T): Shape<T, In>;
  /** Where a member is in its object's JSON, as in `at("region", "id")`. With no names, it is that JSON itself. */
  at(...names: string[]): Shape<T, In>;
  /** Converts what was read, and with `write`, what is to be written. Without that, it is never written. */
  transform<U>(read: (value: T) => U, write?: (value: U) => In): Shape<U>;
}

/** The type that a shape reads. */
export type Infer<S> = S extends Reader<infer T> ? T : never;

/** What one kind of shape does with a value that is there. */
export interface Parts {
  /** Completes "must be". */
  readonly expected: string;
  readonly decode: (json: unknown, path: Path) => unknown;
  readonly encode: (value: unknown) => unknown;
  /** The value when there is none. Without it, that is an error. */
  readonly absent?: (() => unknown) | undefined;
  readonly place?: readonly string[] | undefined;
  /** Of an object. */
  readonly fields?: Readonly<Record<string, Node>> | undefined;
  /** The service chooses it when it is not given, so a plan without it does not clear it. */
  readonly chosen?: boolean | undefined;
}

/** Every shape is one of these. The types of `Shape` exist only for the compiler. */
export class Node implements Shape<unknown> {
  /** A function is called on first use, which spares each start of a provider the shapes that it does not need. */
  constructor(private given: Parts | (() => Parts)) {}

  get parts(): Parts {
    if (typeof this.given === "function") this.given = this.given();
    return this.given;
  }

  with(change: Partial<Parts>): Node {
    return new Node({ ...this.parts, ...change });
  }

  read(json: unknown): unknown {
    return this.readAt(json, []);
  }

  readAt(json: unknown, path: Path): unknown {
    const { decode, absent, expected } = this.parts;
    if (json !== undefined && json !== null) return decode(json, path);
    return absent ? absent() : mismatch(expected, json, path);
  }

  write(value: unknown): unknown {
    return value === undefined || value === null ? value : this.parts.encode(value);
  }

  optional(): Node {
    return this.with({ absent: () => undefined });
  }

  default(value: unknown): Node {
    return this.with({ absent: () => structuredClone(value) });
  }

  at(...place: string[]): Node {
    return this.with({ place });
  }

  transform<U>(read: (value: unknown) => U, write?: (value: U) => unknown): Shape<U> {
    const { decode, absent } = this.parts;
    return this.with({
      decode: (json, path) => read(decode(json, path)),
      absent: absent && (() => read(absent())),
      encode: (value) => write && this.write(write(value as U)),
      fields: undefined,
    }) as Shape<U>;
  }
}

/** Lets the SDK into a shape that it made. */
export function nodeOf(shape: unknown): Node {
  if (shape instanceof Node) return shape;
  throw new TypeError("A part of a shape must be made with a builder, such as shape.string().");
}

/** Throws the error for a value of the wrong type. It does not quote the value, which may be a secret. */
export function mismatch(expected: string, json: unknown, path: Path): never {
  throw new Error(`${formatPath(path) || "it"} must be ${expected}, but is ${describe(json)}.`);
}

function describe(json: unknown): string {
  if (json === undefined) return "missing";
  if (json === null) return "null";
  if (typeof json === "bigint") return "too large to be held exactly";
  if (typeof json === "number" && !Number.isInteger(json)) return "a fraction";
  return Array.isArray(json) ? "a list" : typeof json === "object" ? "an object" : `a ${typeof json}`;
}
