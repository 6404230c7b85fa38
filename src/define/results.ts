// What handlers may return, and how the compiler is made to say what is wrong with a result.
import type { Flagged, Learned, RequiredResults, Schema, Whole } from "../schema/views.js";
import type { Unknown } from "../values/unknown.js";

// biome-ignore lint/suspicious/noConfusingVoidType: a handler that ends without `return` has this type.
type Nothing = void | undefined;

/** Allows a handler to return nothing when no attribute is required of it. */
type NothingUnless<Required> = [Required] extends [never] ? Nothing : never;

/** `then` keeps a promise from passing as a result whose attributes are all optional. */
export type Returned<Shape, Otherwise = never> =
  (Shape & { then?: never }) | Otherwise | Promise<Shape | Otherwise>;

/**
 * The first type for a schema whose attributes are known, and the second for a generic one. The compiler cannot
 * tell what a generic schema requires, so what is reported of it is checked only at run time.
 */
export type UnlessGeneric<S, Known, Generic, Given = unknown> = {
  known: Known;
  generic: Generic;
}[Given extends unknown
  ? S extends unknown
    ? string extends keyof S
      ? "generic"
      : "known"
    : never
  : never];

/** What one handler must return: an object of some shape, or else `otherwise`. */
interface Expected<S = unknown, Shape = unknown, Otherwise = unknown> {
  schema: S;
  shape: Shape;
  otherwise: Otherwise;
}

type ProblemWith<Given, Shape, Name extends keyof Shape & string> = Name extends keyof Given
  ? Given[Name] extends Shape[Name]
    ? never
    : `${Name} has the wrong type`
  : undefined extends Shape[Name]
    ? never
    : `${Name} is missing`;

type ProblemsWith<Given, Shape> = Given extends unknown
  ? { [Name in keyof Shape & string]-?: ProblemWith<Given, Shape, Name> }[keyof Shape & string]
  : never;

/** What is wrong with a result, such as "status is missing". */
export type Problems<Given, E extends Expected> = ProblemsWith<
  Exclude<Awaited<Given>, E["otherwise"]>,
  E["shape"]
>;

/**
 * A handler's result. `Given` is inferred from the handler, and `Problem` is there for the compiler to print at the
 * top of its error, where it would otherwise name the attribute only at the end. So do not hide this in an alias.
 */
export type Result<Problem, Given, E extends Expected> =
  // This waits for `Given`, or the generic calls in a handler would infer their own types from it.
  | UnlessGeneric<E["schema"], Returned<E["shape"], E["otherwise"]>, object | Nothing | null, Given>
  | ([Given] extends [Returned<E["shape"], E["otherwise"]>]
      ? Given
      : { readonly "~problem": NoInfer<Problem> });

type Learning<S extends Schema, Required> = Expected<S, Learned<S, Required>, NothingUnless<Required>>;

/** Of `create`: every computed attribute, but for the identity, which may come from a checkpoint. */
export type OfCreate<S extends Schema, Id> = Learning<S, Exclude<RequiredResults<S>, Id>>;

/** Of `update`: every computed attribute that does not keep its stored value. */
export type OfUpdate<S extends Schema> = Learning<
  S,
  Exclude<RequiredResults<S>, Flagged<S, "stable" | "kept"> & Flagged<S, "computed">>
>;

/** Of a resource's `read`: the whole object, with or without its identity, or nothing if it is gone. */
export type OfRead<S extends Schema, Id> = Expected<S, Whole<S, Id>, undefined | null>;

/** Of a data source's `read` and an ephemeral resource's `open`: every computed attribute. */
export type OfLookup<S extends Schema> = Learning<S, RequiredResults<S>>;

/** Of the `plan` hook: planned values of computed attributes. */
export type OfPlan<S extends Schema> = Expected<
  S,
  { readonly [K in Flagged<S, "computed">]?: S[K]["~views"]["whole" | "draft"] | Unknown | null | undefined },
  Nothing
>;
