// Both resources take over an object that is already there, so two addresses can mean one object. Each create
// leaves a mark on the object and in its own state, and a destroy spares an object that has another's mark.
import { randomUUID } from "node:crypto";
import { t } from "terrasmith";

/** An attribute and not private state, which the destroy of a tainted object is not given. */
export const ownerMark = t
  .string()
  .computed()
  .nullable()
  .stable()
  .describe(
    "The mark that this resource left on its object. A destroy spares an object that another resource has marked since.",
  );

const adopted = "adopted-";

/** Stands for the mark of an imported object until a refresh has reached it. */
export const unseenMark = "unseen";

/** Fits a Google Cloud label. `adopts` says that the object was there before. */
export function newOwnerMark(adopts: boolean): string {
  return (adopts ? adopted : "created-") + randomUUID();
}

/**
 * Whether another resource has taken over the object. A state without a mark comes from an earlier release or
 * has been through the MayaraCloud provider, so only a mark of adoption shows that its object has a new owner.
 */
export function isTakenOver(own: string | undefined, found: string | undefined): boolean {
  if (found === undefined || found === own || own === unseenMark) return false;
  return own !== undefined || found.startsWith(adopted);
}

/** The `status` of a resource whose mark was replaced. Applying takes the object back. */
export function markProblem(own: string | undefined, found: string | undefined): string | undefined {
  return own !== undefined && isTakenOver(own, found) ? "another resource has taken it over" : undefined;
}

export function keptForNewOwner(what: string): string {
  return (
    `The ${what} was kept, because another resource has taken it over.\n` +
    "If that resource no longer exists, import the object and destroy it again."
  );
}
