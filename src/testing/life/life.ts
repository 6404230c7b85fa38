import type { Member } from "../../define/definitions.js";

/** Attributes and their values, as plain data. */
export type Values = Readonly<Record<string, unknown>>;

/** What `testLife` does with one resource. */
export interface Life {
  readonly resource: Member<"resource">;
  /** The item's path in the description, which the lines of an overlay target. */
  readonly path: string;
  /** Objects to create first. `values` says which attribute of theirs each of ours takes. */
  readonly needs?: readonly {
    readonly life: () => Life;
    readonly values: Readonly<Record<string, string>>;
  }[];
  readonly create: Values;
  /** Values to change to, one update at a time. */
  readonly changes?: Values;
  /** Attributes that no create takes, so that replacing the object would not set them either. */
  readonly updateOnly?: readonly string[];
  /** Attributes to remove from the configuration again. */
  readonly clears?: readonly string[];
  /** The attributes of the import ID, for a resource that has no identity. */
  readonly importId?: readonly string[];
}

/** What a life that passed went through. */
export interface LifeReport {
  /** Of "create", "update", "drift", "clear", "import" and "destroy". Each ended with an empty plan. */
  readonly steps: readonly string[];
  /** The changes that the service refused, most likely for their made-up values. */
  readonly untried: readonly string[];
}
