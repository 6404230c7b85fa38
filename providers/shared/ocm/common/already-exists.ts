import { AlreadyExistsError } from "terrasmith";
import { isDuplicate, isLost } from "../api/errors.js";

/**
 * Gives a `catch` callback for a create. Where OCM refused a duplicate, or its reply was lost, it throws an
 * `AlreadyExistsError`. `what` is such as `Cluster "prod"`.
 */
export function reportExisting(what: string, importId: string): (cause: unknown) => never {
  return (cause) => {
    if (isDuplicate(cause)) throw new AlreadyExistsError(`${what} already exists.`, { importId, cause });
    if (!isLost(cause)) throw cause;
    throw new AlreadyExistsError(`${what} may have been created.`, { importId, uncertain: true, cause });
  };
}
