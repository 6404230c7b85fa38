// What the resources inside a cluster have in common.
import { AlreadyExistsError, ProviderError, t, type WaitFor } from "terrasmith";
import type { Cluster } from "../../shared/ocm/api/cluster-model.js";
import { isRefused } from "../../shared/ocm/api/errors.js";
import { clusterId } from "../../shared/ocm/common/child.js";
import { type HandlerContext, waitUntilReady } from "../../shared/ocm/common/waits.js";
import type { Collection } from "../api/collection.js";

export const cluster = clusterId.immutable();

export const chosenId = t.string().computed().stable().describe("Identifier, which OCM chooses.");

/** Waits up to two hours for a cluster, for a resource that has no `timeouts`. */
export function awaitCluster(context: HandlerContext, id: string): Promise<Cluster> {
  const waitFor: WaitFor = (what, probe, options) =>
    context.waitFor(what, probe, { timeout: 2 * 3_600_000, ...options });
  return waitUntilReady({ ...context, waitFor }, id);
}

/** `what` is such as "image mirrors". */
export function assertHosted({ id, hosted }: Cluster, what: string, path = "cluster"): void {
  if (hosted) return;
  throw new ProviderError(`Cluster ${id} is a classic one, and only hosted clusters have ${what}.`, { path });
}

interface NewChild<T> {
  /** Such as `Tuning config "fast"`. */
  readonly what: string;
  readonly cluster: string;
  readonly fields: object;
  /** Whether an object stands in the way of the new one. */
  readonly isRival: (other: T) => boolean;
  /** Between the two parts of the import ID. A comma by default. */
  readonly separator?: string;
}

/** Adds an object. If OCM refuses it because of another, the error says how to import that one. */
export async function addChild<T extends { readonly id: string }>(
  context: HandlerContext,
  collection: Collection<T>,
  { what, cluster, fields, isRival, separator = "," }: NewChild<T>,
): Promise<T> {
  try {
    return await collection.add(context, cluster, fields);
  } catch (cause) {
    const rival = isRefused(cause) && (await collection.list(context, cluster)).find(isRival);
    if (!rival) throw cause;
    throw new AlreadyExistsError(`${what} already exists.`, {
      importId: cluster + separator + rival.id,
      cause,
    });
  }
}

/** A `delete` for what goes only with its cluster. `what` is such as "The default ingress". */
export function leaveWithCluster(what: string): (context: HandlerContext) => void {
  return ({ warn }) =>
    warn(`${what} left the state, but stays as it is in OCM, which deletes it only with its cluster.`);
}
