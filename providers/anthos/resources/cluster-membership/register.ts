import { type Context, ProviderError } from "terrasmith";
import type { Cluster } from "../../api/cluster.js";
import { ServiceError } from "../../api/errors.js";
import type { Hub, Membership, Operation } from "../../api/hub.js";
import { assertNoOtherOwner, readExclusivity, writeExclusivity } from "../../common/exclusivity.js";

/** The Hub finished an operation, and it had no effect. */
class OperationError extends Error {}

/**
 * Does whatever is left to do, so it also resumes and repairs. Like gcloud, it adopts a membership that is
 * already this cluster's. `onCreated` is called if a new membership exists, or may.
 */
export async function register(
  hub: Hub,
  cluster: Cluster,
  context: Context,
  onCreated?: () => void,
): Promise<void> {
  const exclusivity = await readExclusivity(hub, cluster);
  assertNoOtherOwner(hub, exclusivity);
  const existing =
    (await settledMembership(hub, context)) ?? (await create(hub, cluster, context, onCreated));
  if (existing && existing.externalId !== cluster.uid) {
    throw new ProviderError(
      `The ${hub.label} already exists for another cluster.\n` +
        `It names ${existing.externalId ?? "none"}, not ${cluster.uid}. Choose another name, or unregister that cluster first.`,
      { path: "cluster_name" },
    );
  }
  await writeExclusivity(hub, cluster, exclusivity, context);
}

/** Gives the membership that got there first, if one did. */
async function create(
  hub: Hub,
  cluster: Cluster,
  context: Context,
  onCreated?: () => void,
): Promise<Membership | undefined> {
  const version = await cluster.version();
  let accepted = false;
  try {
    const operation = await hub.create(cluster.uid, version);
    accepted = true;
    await finish(hub, operation, "create", context);
  } catch (error) {
    const refused = !accepted && error instanceof ServiceError && error.status < 500;
    if (!refused && !(error instanceof OperationError)) onCreated?.();
    // It can be this very request's: the Hub promises to ignore a repeat only once the first has completed.
    const first = refused && error.reason === "ALREADY_EXISTS" && (await settledMembership(hub, context));
    if (first) return first;
    throw error;
  }
  onCreated?.();
  return undefined;
}

export async function unregister(hub: Hub, context: Context): Promise<void> {
  const operation = await hub.delete();
  if (operation) await finish(hub, operation, "delete", context);
}

/** The membership once an earlier run's create or delete is over. */
export async function settledMembership(hub: Hub, { waitFor }: Context): Promise<Membership | undefined> {
  const { membership } = await waitFor(`the ${hub.label} to settle`, async ({ notYet }) => {
    const membership = await hub.get();
    const busy = membership?.state === "CREATING" || membership?.state === "DELETING";
    return busy ? notYet(`Its state is ${membership.state}.`) : { membership };
  });
  return membership;
}

async function finish(hub: Hub, operation: Operation, verb: string, { waitFor }: Context): Promise<void> {
  const { error } = await waitFor(`the Hub to ${verb} ${hub.label}`, async ({ notYet }) => {
    const latest = operation.done ? operation : await hub.poll(operation);
    return latest.done ? latest : notYet(`The operation ${operation.name} is still running.`);
  });
  if (error !== undefined) throw new OperationError(`The GKE Hub could not ${verb} ${hub.label}.\n${error}`);
}
