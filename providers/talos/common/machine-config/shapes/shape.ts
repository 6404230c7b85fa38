import type { Mapping, Scalar, Tree } from "../tree.js";

/**
 * How Talos types one field of a machine configuration. The type decides what an unquoted scalar
 * means, whether an empty value is written, and how a patch merges.
 */
export type Shape = (ScalarShape | ListShape | MapShape | SectionShape | UntypedShape) & {
  /** Unset differs from empty, as for a pointer in Go: an empty value is written, and a patch can set one. */
  readonly optional?: boolean;
  /** Written even when it is unset or empty. */
  readonly always?: boolean;
  /** A patch's value takes the place of the old one instead of merging with it. */
  readonly replaced?: boolean;
  /** Any patch of the section around it unsets it, unless that patch gives it again. */
  readonly forgotten?: boolean;
};

export interface ScalarShape {
  readonly kind: "scalar";
  /** Completes "must be". */
  readonly expected: string;
  /** The value that counts as empty. */
  readonly zero: Scalar;
  /** Gives the value in the one form that Talos keeps it in, or nothing if Talos would refuse it. */
  readonly read: (value: Tree) => Tree | undefined;
  readonly write?: (value: Tree) => Tree;
  readonly merge?: (old: Tree, patch: Tree) => Tree;
}

export interface ListShape {
  readonly kind: "list";
  readonly of: Shape;
  /** Whether a patch's element is meant for an old one. If none is, it is appended. */
  readonly matches?: (old: Tree, patch: Tree) => boolean;
}

interface MapShape {
  readonly kind: "map";
  readonly of: Shape;
  /** Its keys are written in the order in which they were given. */
  readonly unsorted?: boolean;
}

export interface SectionShape {
  readonly kind: "section";
  /** In the order in which they are written. */
  readonly fields: Fields;
  readonly others?: Shape;
  /** For a section that Talos counts as empty although some of its fields are set. */
  readonly isEmpty?: (section: Mapping) => boolean;
}

interface UntypedShape {
  readonly kind: "free" | "verbatim";
}

export type Fields = Readonly<Record<string, Shape>>;

/** Any mapping, such as an embedded Kubernetes object. */
export const free: Shape = { kind: "free" };
/** A field whose type is not known here. It is passed on as spelled, for the node to read. */
export const verbatim: Shape = { kind: "verbatim", optional: true };

export const list = (of: Shape, matches?: ListShape["matches"]): Shape => ({ kind: "list", of, matches });
export const map = (of: Shape): Shape => ({ kind: "map", of });
/** Fields that are there or not as a whole, so that `{}` is written. */
export const section = (fields: Fields): Shape => ({ kind: "section", fields, optional: true });
/** Fields that only share a key, which is left out while they are all empty. */
export const group = (fields: Fields): SectionShape => ({ kind: "section", fields });

export const optional = (shape: Shape): Shape => ({ ...shape, optional: true });
export const always = (shape: Shape): Shape => ({ ...shape, always: true });
export const replaced = (shape: Shape): Shape => ({ ...shape, replaced: true });
export const forgotten = (shape: Shape): Shape => ({ ...shape, replaced: true, forgotten: true });

/** Fields of one shape, by their names with spaces between. */
export const each = (shape: Shape, names: string): Fields =>
  Object.fromEntries(names.split(" ").map((name) => [name, shape]));

/** Changes a shape and all those in it, innermost first. `change` is told the nearest field's name. */
export function mapShape(shape: Shape, change: (shape: Shape, name: string) => Shape, name = ""): Shape {
  if (shape.kind === "list" || shape.kind === "map") {
    return change({ ...shape, of: mapShape(shape.of, change, name) }, name);
  }
  if (shape.kind !== "section") return change(shape, name);
  const fields = Object.entries(shape.fields).map(([key, field]) => [key, mapShape(field, change, key)]);
  return change({ ...shape, fields: Object.fromEntries(fields) }, name);
}

/** The shape of what a mapping holds under a key, if it may hold that key. */
export function shapeAt(shape: Shape, key: string): Shape | undefined {
  if (shape.kind === "section") return Object.hasOwn(shape.fields, key) ? shape.fields[key] : shape.others;
  if (shape.kind === "map") return shape.of;
  return shape.kind === "free" || shape.kind === "verbatim" ? shape : undefined;
}
