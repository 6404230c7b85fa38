/**
 * What one run of Terraform has done with each thing that its resources claim. Terraform does not know that two
 * addresses can mean one object, so it may destroy through one what it has just created through the other.
 */
export class Claims {
  /** Claimed by an object that is to stay: in an apply, one that was created or updated. */
  readonly kept: Set<string> = new Set();
  /** Claimed by an object whose destroy has been asked for. */
  readonly destroyed: Set<string> = new Set();
  /** Claimed by a create that failed because the object is already there. */
  readonly refused: Set<string> = new Set();
  /** In a plan, claimed by an object that is to be created. */
  readonly created: Set<string> = new Set();
  /** In a plan, claimed by a destroy after which no create could succeed, with the reason. */
  readonly final: Map<string, string> = new Map();
}
