// The types that a schema gives. Nothing here exists at run time.
import type { Unknown } from "../values/unknown.js";

export type Flag =
  | "optional"
  | "computed"
  | "default"
  | "nullable"
  | "stable"
  | "carried"
  | "kept"
  | "fallback"
  | "writeOnly"
  | "env"
  | "blocks";

/** How one attribute's value looks at each point of its life. */
export interface Views {
  /** As written, before defaults. */
  input: unknown;
  config: unknown;
  plan: unknown;
  state: unknown;
  /** With unknowns. */
  draft: unknown;
  /** As a handler reports the whole of it. */
  whole: unknown;
  /** As `create` and `update` report what they learned of it. */
  learned: unknown;
  /** Whether something inside must be learned. */
  computes: boolean;
}

export interface AnyField {
  readonly "~views": Views;
  readonly "~flags": Partial<Record<Flag, true>>;
}

/** The attributes of a type, by name. */
export type Schema = Readonly<Record<string, AnyField>>;

export type Flatten<T> = { [K in keyof T]: T[K] } & {};

/** The names of the attributes that have any of these flags. */
export type Flagged<S extends Schema, F extends Flag> = {
  [K in keyof S]: [keyof S[K]["~flags"] & F] extends [never] ? never : K;
}[keyof S];

type Computes<S extends Schema> = {
  [K in keyof S]: true extends S[K]["~views"]["computes"] ? K : never;
}[keyof S];

type View<S extends Schema, V extends keyof Views, Present extends keyof S, Maybe, Extra = never> = Flatten<
  { -readonly [K in Exclude<Present, Maybe>]: S[K]["~views"][V] | Extra } & {
    -readonly [K in Extract<Present, Maybe>]?: S[K]["~views"][V] | Extra;
  }
>;

type Unset<S extends Schema> = Exclude<Flagged<S, "optional">, Flagged<S, "default" | "blocks">>;
type Configurable<S extends Schema> = Exclude<
  keyof S,
  Exclude<Flagged<S, "computed">, Flagged<S, "optional">>
>;
type Stored<S extends Schema> = Exclude<keyof S, Flagged<S, "writeOnly">>;
type Omissible<S extends Schema> = Exclude<Unset<S>, Flagged<S, "computed">> | Flagged<S, "nullable">;
type NotCarried<S extends Schema> = Exclude<Flagged<S, "carried">, Flagged<S, "default">>;

/** The attributes that `create` must give a value. */
export type RequiredResults<S extends Schema> = Exclude<
  Flagged<S, "computed"> | Exclude<Computes<S>, Flagged<S, "optional">>,
  Flagged<S, "nullable" | "default" | "fallback">
>;

export type Input<S extends Schema> = Flatten<
  {
    [K in Exclude<
      Configurable<S>,
      Flagged<S, "optional" | "default" | "env" | "blocks">
    >]: S[K]["~views"]["input"];
  } & {
    [K in Extract<Configurable<S>, Flagged<S, "optional" | "default" | "env" | "blocks">>]?:
      | S[K]["~views"]["input"]
      | null;
  }
>;

/** A configuration, with its defaults. */
export type Config<S extends Schema> = View<S, "config", Configurable<S>, Unset<S> | Flagged<S, "nullable">>;

/** What `create` and `update` are asked to bring about. */
export type Plan<S extends Schema> = View<S, "plan", keyof S, Unset<S> | Flagged<S, "computed" | "nullable">>;

/** What Terraform has stored. */
export type State<S extends Schema> = View<S, "state", Stored<S>, Omissible<S> | NotCarried<S>>;

/** What a plan and a state have in common: no value that is unreadable or still to be computed is certain. */
export type Settled<S extends Schema> = View<
  S,
  "plan",
  Stored<S>,
  Unset<S> | Flagged<S, "computed" | "nullable"> | NotCarried<S>
>;

/**
 * What the last `upgrade` step returns: stored JSON with today's names. Give the step this return type, and a
 * misspelt name fails to compile.
 */
export type Upgraded<S extends Schema> = { [K in Stored<S> | "timeouts"]?: unknown };

/** A configuration or plan in which any value may still be unknown. */
export type Draft<S extends Schema> = View<
  S,
  "draft",
  keyof S,
  Unset<S> | Flagged<S, "computed" | "nullable">,
  Unknown
>;

type Reported<S extends Schema, K extends keyof S> =
  K extends Flagged<S, "computed"> ? S[K]["~views"]["whole"] : S[K]["~views"]["learned"];

type MayBeOmitted<S extends Schema> = Omissible<S> | Flagged<S, "default" | "carried" | "kept" | "blocks">;

/** An object as `read` reports it. `Spared` names further attributes that it may leave out. */
export type Whole<S extends Schema, Spared = never, Maybe = MayBeOmitted<S> | Spared> = Flatten<
  { readonly [K in Exclude<Stored<S>, Maybe>]: S[K]["~views"]["whole"] } & {
    readonly [K in Extract<Stored<S>, Maybe>]?: S[K]["~views"]["whole"] | null | undefined;
  }
>;

/** What `create` or `update` reports: the attributes in `Needed`, and any others. */
export type Learned<S extends Schema, Needed = RequiredResults<S>> = Flatten<
  { readonly [K in Extract<Stored<S>, Needed>]: Reported<S, K> } & {
    readonly [K in Exclude<Stored<S>, Needed>]?: Reported<S, K> | null | undefined;
  }
>;

/** The types of a string, number or boolean. Exported only so that a schema can be named in a declaration file. */
export interface LeafViews<T> extends Views {
  input: T;
  config: T;
  plan: T;
  state: T;
  draft: T;
  whole: T;
  learned: T;
  computes: false;
}

/** The types of an object. Exported only so that a schema can be named in a declaration file. */
export interface ObjectViews<S extends Schema> extends Views {
  input: Input<S>;
  config: Config<S>;
  plan: Plan<S>;
  state: State<S>;
  draft: Draft<S>;
  whole: Whole<S>;
  learned: Learned<S>;
  computes: [RequiredResults<S>] extends [never] ? false : true;
}

/** A value that stands on its own: an element, or a function's argument or result. */
export type Item<E extends AnyField, V extends keyof Views> =
  | E["~views"][V]
  | ([keyof E["~flags"] & ("nullable" | "optional")] extends [never]
      ? never
      : V extends "input" | "whole" | "learned"
        ? null | undefined
        : undefined);

/** The types of a list or set. Exported only so that a schema can be named in a declaration file. */
export interface ListViews<E extends AnyField> extends Views {
  input: readonly Item<E, "input">[];
  config: Item<E, "config">[];
  plan: Item<E, "plan">[];
  state: Item<E, "state">[];
  draft: (Item<E, "draft"> | Unknown)[];
  whole: readonly Item<E, "whole">[];
  learned: readonly Item<E, "learned">[];
  computes: E["~views"]["computes"];
}

/** The types of a map. Exported only so that a schema can be named in a declaration file. */
export interface MapViews<E extends AnyField> extends Views {
  input: Readonly<Record<string, Item<E, "input">>>;
  config: Record<string, Item<E, "config">>;
  plan: Record<string, Item<E, "plan">>;
  state: Record<string, Item<E, "state">>;
  draft: Record<string, Item<E, "draft"> | Unknown>;
  whole: Readonly<Record<string, Item<E, "whole">>>;
  learned: Readonly<Record<string, Item<E, "learned">>>;
  computes: E["~views"]["computes"];
}

type Items<T extends readonly AnyField[], V extends keyof Views, Extra = never> = {
  -readonly [K in keyof T]: Item<T[K], V> | Extra;
};

/** The types of a tuple. Exported only so that a schema can be named in a declaration file. */
export interface TupleViews<T extends readonly AnyField[]> extends Views {
  input: Readonly<Items<T, "input">>;
  config: Items<T, "config">;
  plan: Items<T, "plan">;
  state: Items<T, "state">;
  draft: Items<T, "draft", Unknown>;
  whole: Readonly<Items<T, "whole">>;
  learned: Readonly<Items<T, "learned">>;
  computes: false;
}
