import { type CreateContext, messageOf, privateValue, t } from "terrasmith";
import type { Cluster, ClusterSpec } from "../../api/cluster-model.js";
import { createCluster, setDeleteProtection } from "../../api/clusters.js";
import type { Connection } from "../../api/connection.js";
import { reportExisting } from "../already-exists.js";
import { describeState, type HandlerContext, waitForInstall } from "../waits.js";
import type { ClusterAttributes } from "./attributes.js";
import { recordOwnership } from "./properties.js";
import { reportedProxy } from "./proxy.js";
import { type ReportedCluster, sharedAttributes } from "./read.js";
import { recordRequestedVersion } from "./version.js";

/** What OCM chose. `terrasmith migrate --undo` empties it, since the origin would fail on it. */
const unconfigured = privateValue("unconfigured", t.list(t.string()));

/** Creates a cluster. Gives the shared attributes, and the cluster from which a resource takes its own. */
export async function installCluster(
  context: CreateContext<ClusterAttributes, Connection>,
  { spec, wait }: { spec: ClusterSpec; wait: boolean },
): Promise<[Cluster, ReportedCluster]> {
  const { plan, privateState } = context;
  const created = await createCluster(context, spec).catch(
    reportExisting(`Cluster "${spec.name}"`, spec.name),
  );
  const { id } = created;
  recordOwnership(privateState, plan.properties);
  recordRequestedVersion(privateState, plan.version);
  if (!plan.availability_zones) unconfigured.set(privateState, ["availability_zones"]);
  context.checkpoint({ id, state: created.state, properties: plan.properties ?? created.properties });

  const cluster = wait ? await waitForInstall(context, id, created) : created;
  // What it waits for is made from this resource's attributes, so cannot come before the create has ended.
  if (wait && cluster.state === "waiting")
    context.warn(`${describeState(cluster)} It is not waited for.`, { path: "wait" });
  // Only now, so that a failed install can still be replaced.
  if (plan.delete_protection) await protect(context, id);
  const reported = sharedAttributes(cluster);
  return [
    cluster,
    {
      ...reported,
      // These may be planned as empty. What OCM chose shows from the first refresh.
      aws_account_id: plan.aws_account_id,
      proxy: reportedProxy(cluster.proxy, plan.proxy),
      availability_zones: plan.availability_zones ?? reported.availability_zones,
      compute_machine_type: plan.compute_machine_type ?? reported.compute_machine_type,
      version: plan.version ?? reported.version,
      properties: plan.properties ?? reported.properties,
      delete_protection: plan.delete_protection ?? reported.delete_protection,
    },
  ];
}

/** An error would taint a sound cluster, and the next apply would delete what was to be protected. */
export async function protect(context: HandlerContext, id: string): Promise<void> {
  try {
    await setDeleteProtection(context, id, true);
  } catch (error) {
    context.warn(`Cluster ${id} is not protected yet. Apply again to protect it.\n${messageOf(error)}`, {
      path: "delete_protection",
    });
  }
}
