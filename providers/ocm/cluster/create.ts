import type { Plan, PrivateState } from "terrasmith";
import type { Cluster, ClusterSpec } from "../api/cluster-model.js";
import { createCluster, setDeleteProtection } from "../api/clusters.js";
import { withImportAdvice } from "../import-advice.js";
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
  const created = await withImportAdvice(createCluster(context, spec), {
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
  if (plan.delete_protection) await setDeleteProtection(context, id, true);
  const observed = observe(cluster, plan);
  return [
    cluster,
    {
      ...observed,
      properties: plan.properties ?? observed.properties,
      delete_protection: plan.delete_protection ?? observed.delete_protection,
    },
  ];
}
