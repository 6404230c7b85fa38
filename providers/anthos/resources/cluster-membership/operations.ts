import type { Context } from "terrasmith";
import type { Hub, Membership, Operation } from "../../api/hub.js";

/** The Hub finished an operation, and it had no effect. */
export class OperationError extends Error {
  constructor(
    message: string,
    /** A gRPC status code. */
    readonly code: number | undefined,
  ) {
    super(message);
  }
}

/** The membership once the operations that others have started on it are over. */
export async function settledMembership(hub: Hub, { waitFor }: Context): Promise<Membership | undefined> {
  const { membership } = await waitFor(`the ${hub.label} to settle`, async ({ notYet }) => {
    const membership = await hub.get();
    const busy = ["CREATING", "UPDATING", "DELETING"].includes(membership?.state ?? "");
    return busy ? notYet(`Its state is ${membership?.state}.`) : { membership };
  });
  return membership;
}

/** Waits for an operation to end, and throws if it failed. */
export async function finish(
  hub: Hub,
  operation: Operation,
  verb: string,
  { waitFor }: Context,
): Promise<void> {
  const { error } = await waitFor(`the Hub to ${verb} ${hub.label}`, async ({ notYet }) => {
    const latest = operation.done ? operation : await hub.poll(operation);
    return latest.done ? latest : notYet(`The operation ${operation.name} is still running.`);
  });
  if (error)
    throw new OperationError(`The GKE Hub could not ${verb} ${hub.label}.\n${error.message}`, error.code);
}
