import { conflictsWith } from "terrasmith";
import { clusterClaim } from "../../../shared/ocm/common/cluster/attributes.js";
import { refuseIfProtected } from "../../../shared/ocm/common/cluster/replacement.js";
import { createCluster } from "./create.js";
import { deleteCluster } from "./delete.js";
import { planCluster } from "./plan.js";
import { importCluster, readCluster } from "./read.js";
import { checkRegion } from "./rules.js";
import { updateCluster } from "./update.js";
import type { DraftValues } from "./values.js";

export const rosaChecks = [
  conflictsWith("channel", "channel_group"),
  conflictsWith("admin_credentials", "admin_credentials_wo"),
];

/** All that a classic and a hosted cluster's resources do. */
export function rosaHandlers(hosted: boolean) {
  const ofKind =
    <C, R>(handler: (context: C, hosted: boolean) => R) =>
    (context: C): R =>
      handler(context, hosted);
  return {
    import: importCluster,
    lock: ({ id }: { id?: string }) => id,
    claim: clusterClaim,
    validate: ({ config }: { config: DraftValues }) => checkRegion(config),
    plan: ofKind(planCluster),
    planDestroy: refuseIfProtected,
    create: ofKind(createCluster),
    read: ofKind(readCluster),
    update: ofKind(updateCluster),
    delete: deleteCluster,
  };
}
