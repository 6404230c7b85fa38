import type { Plan, PrivateState } from "terrasmith";
import { messageOf } from "terrasmith";
import type { Cluster, ClusterSpec } from "../../api/cluster-model.js";
import { createCluster, setDeleteProtection } from "../../api/clusters.js";
import { withImportAdvice } from "../import-advice.js";
import { plainId } from "../spelling.js";
import type { ClusterAttributes } from "./attributes.js";
import { recordOwnership } from "./properties.js";
import { type ClusterState, observe } from "./read.js";
import { recordRequestedVersion } from "./version.js";
import { type Operation, waitUntilReady } from "./waits.js";

interface CreateContext extends Operation {
  readonly plan: Plan<ClusterAttributes>;
  readonly privateState: PrivateState;
  readonly checkpoint: (learned: Pick<ClusterState, "id" | "state" | "properties">) => void;
}

export async function installCluster(
  context: CreateContext,
  { type, spec, wait }: { type: string; spec: ClusterSpec; wait: boolean },
): Promise<[Cluster, ClusterState]> {
  const { plan, privateState } = context;
  const created = await withImportAdvice(createCluster(context, tidied(spec)), {
    what: `Cluster "${spec.name}"`,
    type,
    importId: spec.name,
  });
  const { id } = created;
  recordOwnership(privateState, plan.properties);
  recordRequestedVersion(privateState, plan.version);
  context.checkpoint({ id, state: created.state, properties: plan.properties ?? created.properties });

  const cluster = wait ? await waitUntilReady(context, id, created) : created;
  // Only now, so that a failed install can still be replaced.
  if (plan.delete_protection) await protect(context, id);
  const observed = observe(cluster, plan);
  return [
    cluster,
    {
      ...observed,
      // These may be planned as empty. What OCM chose shows from the first refresh.
      availability_zones: plan.availability_zones ?? observed.availability_zones,
      compute_machine_type: plan.compute_machine_type ?? observed.compute_machine_type,
      version: plan.version ?? observed.version,
      properties: plan.properties ?? observed.properties,
      delete_protection: plan.delete_protection ?? observed.delete_protection,
    },
  ];
}

/** Spells identifiers as the service does, and leaves out those that are empty. */
function tidied(spec: ClusterSpec): ClusterSpec {
  const one = (id = ""): string | undefined => plainId(id) || undefined;
  const many = (ids?: readonly string[]): string[] | undefined =>
    ids?.length ? ids.map(plainId) : undefined;
  return {
    ...spec,
    product: plainId(spec.product),
    cloud_provider: plainId(spec.cloud_provider),
    cloud_region: plainId(spec.cloud_region),
    version: one(spec.version),
    compute_machine_type: one(spec.compute_machine_type),
    aws_account_id: one(spec.aws_account_id),
    availability_zones: many(spec.availability_zones),
    aws_subnet_ids: many(spec.aws_subnet_ids),
  };
}

/** An error would taint a sound cluster, and the next apply would delete what was to be protected. */
async function protect(context: Operation, id: string): Promise<void> {
  try {
    await setDeleteProtection(context, id, true);
  } catch (error) {
    context.warn(`Cluster ${id} is not protected yet. Apply again to protect it.\n${messageOf(error)}`, {
      path: "delete_protection",
    });
  }
}
