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
}
