import { AlreadyExistsError, type Context } from "terrasmith";
import { HttpError } from "terrasmith/http";
import type { Cluster } from "../../api/cluster.js";
import type { Hub, Membership } from "../../api/hub.js";
import { assertNoOtherOwner, readExclusivity, writeExclusivity } from "../../common/exclusivity.js";
import { markOf, withMark, writeMark } from "./mark.js";
import { finish, OperationError, settledMembership } from "./operations.js";

export interface Registration {
  /** The owner's mark for a membership that is created, and for one that is found. */
  readonly marks: Readonly<Record<"created" | "adopted", string | undefined>>;
  /** Called if a new membership exists, or may. */
  onCreated(): void;
}

/**
 * Does whatever is left to do, so it also resumes and repairs, and gives the mark that it left. Like gcloud,
 * it adopts a membership that is already this cluster's.
 */
export async function register(
  hub: Hub,
  cluster: Cluster,
  registration: Registration,
  context: Context,
): Promise<string | undefined> {
  const { created, adopted } = registration.marks;
  assertNoOtherOwner(hub, await readExclusivity(hub, cluster));
  const existing =
    (await settledMembership(hub, context)) ?? (await create(hub, cluster, registration, context));
  if (existing && existing.externalId !== cluster.uid) {
    throw new AlreadyExistsError(
      `The ${hub.label} already exists for another cluster.\n` +
        `It names ${existing.externalId ?? "none"}, not ${cluster.uid}. Choose another cluster_name, or unregister that cluster first.`,
      { importable: false },
    );
  }
  if (existing && markOf(existing) !== adopted) {
    await writeMark(hub, existing, adopted, context);
    // A destroy under another provider block may have looked just before the mark was there.
    if (!(await settledMembership(hub, context))) return register(hub, cluster, registration, context);
  }
  await writeExclusivity(hub, cluster, context);
  return existing ? adopted : created;
}

/** Gives the membership that another request made first, if one did. */
async function create(
  hub: Hub,
  cluster: Cluster,
  { marks, onCreated }: Registration,
  context: Context,
): Promise<Membership | undefined> {
  const version = await cluster.version();
  let accepted = false;
  try {
    const operation = await hub.create(cluster.uid, version, withMark({}, marks.created));
    accepted = true;
    await finish(hub, operation, "create", context);
  } catch (error) {
    const refused = !accepted && error instanceof HttpError && error.status !== undefined && !error.uncertain;
    if (!refused && !(error instanceof OperationError)) onCreated();
    const first =
      refused && error.explanation?.code === "ALREADY_EXISTS" && (await settledMembership(hub, context));
    if (!first) throw error;
    // It can be this very request's: the Hub promises to ignore a repeat only once the first has completed.
    if (marks.created === undefined || markOf(first) !== marks.created) return first;
  }
  onCreated();
  return undefined;
}
